"""Live models for a notebook that runs in a browser.

sending.py       one HTTP request, sent by the browser
transport.py     the remote model's requests, sent in that way
failures.py      why a provider could not be reached
class_model.py   the teacher's model, when a class serves the site
class_calls.py   what a notebook and its class send to each other
"""
