"""Built-in scenarios, the item bank, hidden variants and their answer keys."""
