"""Find the code of each answer, and the answers that are the same apart from names."""
