"""Evaluation over time, and its statistics."""
