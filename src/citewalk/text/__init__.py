"""Documents, and their tokens and sentences."""
