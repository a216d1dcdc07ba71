"""Where an entrant works, and how its work becomes commits."""
