"""The five components of a season, from its stored keys, answers and verdicts."""
