"""Equations for a number, by A. G. Ivakhnenko's group method of data handling (GMDH)."""
