"""The names that the dashboard's templates still read from here."""

from puzzleq.api_cli.output.phrases import moment, puzzle, search, seconds

__all__ = ["moment", "puzzle", "search", "seconds"]
