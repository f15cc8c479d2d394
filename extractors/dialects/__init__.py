"""What a tree-sitter query cannot say about a language, one module a language."""
