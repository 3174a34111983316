"""The Python API, and the command line and the server over it."""
