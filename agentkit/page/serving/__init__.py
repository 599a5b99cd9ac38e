"""The web server.

server.py             starting Gradio's server, and the jobs that run beside it; begin here
access_control.py     which requests are let in
routes.py             the requests that page.js sends
saving.py             saving a class before a reply shows its state
hub.py                reaching the page on a JupyterHub
gradio_internals.py   what we rely on beyond Gradio's public API
"""
