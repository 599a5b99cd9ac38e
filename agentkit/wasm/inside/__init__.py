"""Code that runs inside Pyodide, or starts it. It is copied there as text, and never imported."""
