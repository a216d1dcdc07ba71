"""Paired campaigns: freezing, scheduling, parity, statistics, sealed review and the claim ladder."""
