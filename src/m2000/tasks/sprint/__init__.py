"""The sprint: ordinary requests from a team, one chat at a time, and no hints."""
