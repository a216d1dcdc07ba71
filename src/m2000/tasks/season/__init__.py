"""The season: a game that is maintained through releases, with rules that no single context ever holds."""
