"""Showing things to a person: messages, tables, drawings and progress bars, drawn by Rich."""
