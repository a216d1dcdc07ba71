"""The commands for scenarios and other documents."""
