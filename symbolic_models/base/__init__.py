"""What every layer shares: errors, positions, the deadline, progress, typed columns and the hooks."""
