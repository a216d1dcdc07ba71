"""The commands of the 28-check task."""
