"""Hierarchies of archetypes, by the reduction of diversity."""
