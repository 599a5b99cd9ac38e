"""The server's side of OpenAI's two APIs: read a request as an Ask, and write a Reply back."""
