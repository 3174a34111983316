"""Beam search: short solutions for boards of any size, with no proof that they are shortest."""
