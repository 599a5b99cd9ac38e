"""This computer: settings, keys, files, the network, the language, and a student's own code."""
