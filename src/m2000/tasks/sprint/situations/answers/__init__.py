"""Situations of stopping and of evidence: the answers for the dashboard, and the two guards."""
