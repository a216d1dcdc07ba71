"""Agent tools: how each is started, and what its output says."""
