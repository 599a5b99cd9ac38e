"""Choose the files of a course that students may have: on its site, and while they are marked."""
