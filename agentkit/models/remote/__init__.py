"""Any OpenAI-compatible endpoint, with the ways in which real ones differ."""
