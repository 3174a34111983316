"""`python -m puzzleq`, the same as `puzzleq`."""

from puzzleq.api_cli.commands.main import main

main()
