"""Measuring what a commit's game does, and reading its answers."""
