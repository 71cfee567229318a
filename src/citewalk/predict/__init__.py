"""Rankers, and recommendations made with them."""
