"""One file for each mechanic, named as the mechanic is. It holds a `MECHANIC`, and is found without being listed."""
