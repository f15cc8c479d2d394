"""Models: finding, loading and asking them. Only the modules that run a model need the `semantic` extra."""
