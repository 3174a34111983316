"""`python -m puzzleq`, the same as `puzzleq`."""

from puzzleq.api_cli.cli.main import main

main()
