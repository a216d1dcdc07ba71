"""The machine: files, processes, git and the sandbox."""
