"""Situations in which the game must come to have a number."""
