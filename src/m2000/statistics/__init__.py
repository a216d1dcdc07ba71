"""Tests, intervals and power, on plain numbers."""
