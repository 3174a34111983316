"""`python -m api_cli`, the same as `puzzleq`."""

from api_cli.main import main

main()
