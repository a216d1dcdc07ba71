"""What a task provides, how it is found, and scoring a stored run with it."""
