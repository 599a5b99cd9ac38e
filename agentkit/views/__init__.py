"""Events as HTML and as text, for the notebooks, the page and the terminal alike."""
