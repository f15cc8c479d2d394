"""The MCP front: thin tools over the public API of `scoped_memory`."""
