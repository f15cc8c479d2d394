"""Imports to files, by each language's own rules. What is not in the project resolves to nothing."""
