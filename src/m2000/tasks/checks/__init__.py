"""The task whose game is judged by 28 checks."""
