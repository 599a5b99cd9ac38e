"""OpenAI's two APIs, as their server: a request to an Ask, and a Reply to a response."""
