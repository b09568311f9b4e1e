"""The immutable knowledge base, how one is made from a source, and English."""
