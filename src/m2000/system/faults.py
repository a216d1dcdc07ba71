"""The benchmark's own failures, which never count against an entrant."""


class BenchmarkFault(Exception):
    """Something went wrong in m2000 or on its machine."""
