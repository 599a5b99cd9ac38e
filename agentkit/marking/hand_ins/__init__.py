"""Read what a class handed in, and work out whose each file is. Begin with `submissions.py`."""
