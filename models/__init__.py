"""What things are: puzzles and their rules, settings, and the stored state of every job."""

__version__ = "1.1.0"
