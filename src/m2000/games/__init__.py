"""Building a game and talking to it, and drawing choices from a variant."""
