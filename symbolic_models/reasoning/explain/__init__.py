"""The shortest formula for a dataset, or the nearest to it. `explaining.explain_goals` is the way in."""
