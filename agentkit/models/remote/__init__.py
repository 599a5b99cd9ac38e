"""A client for any OpenAI-compatible endpoint, which adapts to the differences between them."""
