"""The practice game and the scripted entrants that prove the scorer."""
