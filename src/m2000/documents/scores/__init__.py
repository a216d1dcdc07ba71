"""What the scores of all tasks share: findings, the scorecard, the result and usage."""
