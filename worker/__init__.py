"""The worker: its supervisor and slots, the broker, and the running of solvers."""
