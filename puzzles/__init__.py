"""The kinds of puzzle that come with puzzleq, one in each folder.

They use only what any plug-in can use: `puzzleq.kinds` and `puzzleq.search`.
"""
