"""The web server: who may come in, and the requests that it answers. Begin with `server.py`."""
