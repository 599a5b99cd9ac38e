"""What the server knows about each visitor. Begin with `visit.py`. Nothing here imports Gradio."""
