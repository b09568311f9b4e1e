"""Turns files and frames into typed columns and set families."""
