"""Scripted entrants of a sprint, and their targets."""
