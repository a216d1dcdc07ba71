"""The stored run: its folder, its record, and whether the two agree."""
