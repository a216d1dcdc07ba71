"""From what a game did to the outcomes of the situations, and from those to the scores."""
