"""Equations between datasets and models: values for their unknowns."""
