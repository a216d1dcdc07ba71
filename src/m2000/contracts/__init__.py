"""Documents, findings and the one loader."""
