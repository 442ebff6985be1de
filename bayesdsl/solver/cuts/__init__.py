"""Searches over the cuts of observed scores."""
