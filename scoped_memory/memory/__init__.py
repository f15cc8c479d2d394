"""Memories: a hash-chained journal of events, the tables derived from it, and recall."""
