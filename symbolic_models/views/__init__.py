"""Results as terminal text, JSON, pictures and HTML."""
