"""Starting a game, talking to it and steering its skier."""
