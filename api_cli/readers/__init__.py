"""Reading puzzles from files as people keep them, and from dicts.

A *source* is one file. Its format's reader turns it into *rows*, whatever it looks like, and the
*layout* of a row's header turns the row into a job. Every step streams.
"""

from api_cli.readers.jobs import read_dicts, read_files
from api_cli.readers.options import FORMATS, ReadOptions

__all__ = ["FORMATS", "ReadOptions", "read_dicts", "read_files"]
