"""The server's side of OpenAI's and Anthropic's APIs: read an Ask, and write a Reply back."""
