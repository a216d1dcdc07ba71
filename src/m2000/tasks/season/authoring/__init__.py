"""Drawing a season from its variant, and writing each release's packet."""
