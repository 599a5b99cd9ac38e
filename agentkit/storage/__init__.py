"""Runs and replies as JSON files."""
