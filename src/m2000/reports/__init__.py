"""What people read: terminal summaries and the leaderboard."""
