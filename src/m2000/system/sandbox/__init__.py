"""What confines games and entrants: their view of the files, and their network."""
