"""Puzzles in plain text: grids, lines, and examples pasted from a problem page."""
