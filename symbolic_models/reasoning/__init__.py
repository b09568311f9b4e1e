"""One plain function for each question."""
