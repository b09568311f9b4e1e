"""Reliable categories from Ward trees, and the classification of new rows with their outliers."""
