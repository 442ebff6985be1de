"""Who has a value, and what can be counted where some do not."""
