"""Takes bit matrices and returns formulas over column numbers, exact or best by score."""
