"""The Gradio components, what each shows of a visit, and what each button does to it.

`layout.py` says what is on the page, and `screen.py` says how it is kept up to date.
"""
