"""The worker: the program in which one notebook runs and is checked. The marker never imports it.

sandbox.js         what Deno starts. It passes lines between the marker and python.js
python.js          starts Python in WebAssembly, as the site does
__main__.py        what is started in their place under --no-sandbox
session.py         answers the marker's requests
shell.py           runs the cells
obstacles.py       notes what a notebook needs and does not get
restoring.py       undoes what a notebook has done to the checks
examining.py       applies the checks
"""
