"""The entrant's process: what it is given, and what it leaves."""
