"""The documents of runs that the benchmark conducts (format 2)."""
