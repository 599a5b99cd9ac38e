"""How runs and replies are stored as JSON files."""
