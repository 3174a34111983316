"""`python -m api_cli`, the same as `puzzleq`."""

from puzzleq.api_cli.commands.main import main

main()
