"""A read-only page on this machine that shows what an agent would be told about one project."""
