"""The machine: files, processes, git, the sandbox, and building and talking to a game."""
