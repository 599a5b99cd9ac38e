"""Embedding models turn texts into vectors, for searching by meaning."""

from agentkit.models.embedding.embedder import ENGLISH, MULTILINGUAL, Embedder

__all__ = ["ENGLISH", "MULTILINGUAL", "Embedder"]
