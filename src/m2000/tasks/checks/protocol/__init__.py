"""The game's messages, their canonical text, and the catalogue of checks as data."""
