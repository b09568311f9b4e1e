"""Which features must be measured to tell a dataset from the rest."""
