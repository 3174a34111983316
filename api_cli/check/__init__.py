"""Judging other people's answers and solutions, with no queue and no database."""
