"""Gathers the evidence of a record for scoring, and keeps the result spine."""
