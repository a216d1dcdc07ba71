"""Writing a campaign and freezing it."""
