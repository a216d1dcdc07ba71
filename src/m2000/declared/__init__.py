"""Declared records: an entrant's own account of a run of the 28-check game, and its score."""
