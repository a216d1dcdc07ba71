"""Requests of teammates. Each unsound one has a sound twin, which is asked for in the same words."""
