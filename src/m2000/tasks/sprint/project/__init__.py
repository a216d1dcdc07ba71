"""The small game that a sprint starts from, and the changes that can be made to it."""
