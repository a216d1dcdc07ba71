"""The documents of paired campaigns."""
