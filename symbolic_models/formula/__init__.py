"""The one formula type: frozen nodes, the fold over them, printing and conversions."""
