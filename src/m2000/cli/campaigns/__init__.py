"""The commands for a campaign, step by step."""
