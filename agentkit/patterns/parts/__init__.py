"""The building blocks that several patterns share."""
