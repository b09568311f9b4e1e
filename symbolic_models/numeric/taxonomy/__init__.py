"""A taxonomy that grows by competition among its classes."""
