"""The skiing game that tasks share: its mechanics, its scenes, and the judge that plays them."""
