"""Scripted entrants that show what a season's score can and cannot be earned by."""
