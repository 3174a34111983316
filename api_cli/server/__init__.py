"""`puzzleq serve`: the HTTP API and the dashboard, as thin layers over `Client`."""
