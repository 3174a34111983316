"""The calls that `import puzzleq` gives. Each command is a thin layer over one of them."""
