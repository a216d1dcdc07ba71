"""Frames, GIFs and diagnostics. Nothing here feeds a score."""
