"""Choosing and wording the feedback items of a run."""
