"""The kinds of situation. Each file has its wordings, and draws a story with the check that decides it."""
