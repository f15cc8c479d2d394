"""Measures the ranker on cases with known answers, and fits its weights."""
