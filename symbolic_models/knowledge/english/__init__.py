"""Formulas as English sentences that can be read in only one way."""
