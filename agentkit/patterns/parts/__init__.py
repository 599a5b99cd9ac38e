"""What several patterns are built from."""
