"""A core formula as a SQL condition that selects the same rows."""
