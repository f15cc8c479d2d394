"""A folder of Markdown notes in Git that several agents share. No command rewrites a note."""
