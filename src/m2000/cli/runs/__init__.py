"""The commands for a single run."""
