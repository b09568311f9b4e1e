"""The implications that hold in a knowledge base, and derivations from them."""
