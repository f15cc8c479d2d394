"""The graph between definitions, worked out at query time from stored facts."""
