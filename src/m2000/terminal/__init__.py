"""What all commands share: their output, exit codes and the sandbox option."""
