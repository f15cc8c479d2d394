"""Orders files, and the definitions in them, by how much a query is about them."""
