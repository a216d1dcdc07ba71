"""The 28 checks and the audit."""
