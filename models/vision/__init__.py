"""Rendering and training for the three vision networks."""
