"""The Python API of puzzleq, and the command line over it."""
