"""Views turn events into HTML and text for the notebooks, the page and the terminal."""
