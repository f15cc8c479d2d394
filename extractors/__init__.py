"""One file's bytes to facts. Pure: nothing here reads the project or the store."""
