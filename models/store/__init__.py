"""The database, which is the only source of truth, and every change of a job's state."""
