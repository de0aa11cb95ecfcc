"""Draws boards, pieces, hands and whole games, as a camera would see them."""
