"""A model on this computer: its download, its server, and the requests that it is sent."""
