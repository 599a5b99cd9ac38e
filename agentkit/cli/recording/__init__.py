"""Run scripts, notebooks and our examples, so that a recorder hears what they ask."""
