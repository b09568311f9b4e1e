"""Mistakes in the names and sorts of a formula or a rule file, with hints."""
