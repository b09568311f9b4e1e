"""Turns text into checked syntax."""
