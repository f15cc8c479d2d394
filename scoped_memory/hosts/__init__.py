"""Connecting coding agents: their settings files and their hooks."""
