"""The results index, and the leaderboard that is made from it."""
