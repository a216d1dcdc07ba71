"""The five components of a run: its answers are compared with the key and the verdicts."""
