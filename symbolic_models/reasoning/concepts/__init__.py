"""Formal concept analysis: elements against conditions, and the lattice of their closed conjunctions."""
