"""Evaluation over time, experiments with taggers, and their statistics."""
