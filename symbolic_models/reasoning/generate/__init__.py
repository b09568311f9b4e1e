"""New models, built from the known ones."""
