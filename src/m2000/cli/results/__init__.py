"""The commands that export and publish."""
