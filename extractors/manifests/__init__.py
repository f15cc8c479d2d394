"""Readers of manifests, one module an ecosystem.

A reader takes the text and returns a Manifest, or None if the file declares nothing of interest.
It raises MalformedError for a file that it cannot read.
"""
