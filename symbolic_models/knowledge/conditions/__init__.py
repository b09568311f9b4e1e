"""The conditions that formulas are built from: a knowledge base's models, and tests on its columns."""
