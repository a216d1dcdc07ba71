"""Drawing a sprint from its variant, and writing its messages."""
