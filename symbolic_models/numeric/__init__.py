"""The numeric plug-in: noise, densities, validation, laws and discovered concepts."""
