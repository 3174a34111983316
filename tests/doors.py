"""What many tests need, found as a user or another package would find it."""

from importlib import import_module
from importlib.metadata import entry_points

import puzzleq
from puzzleq.search import Result

[_script] = entry_points(group="console_scripts", name="puzzleq")
cli = import_module(_script.module).cli

_kinds = sorted(
    (entry.load() for entry in entry_points(group="puzzleq.kinds")), key=lambda k: k.place
)
KINDS = {kind.name: kind for kind in _kinds}


def _choices(command, option):
    [found] = [p for p in cli.get_command(None, command).params if p.name == option]
    return tuple(found.type.choices)


EXPORT_FORMATS = _choices("export", "format")
REPORT_FORMATS = _choices("report", "format")
COMPARISON_FORMATS = _choices("compare", "format")
INPUT_FORMATS = _choices("submit", "input_format")

_fields = puzzleq.Job._fields
RESULT_COLUMNS = [name for name in _fields[_fields.index("status") :] if name != "finished_at"]


def result_of(kind, puzzle, algorithm=None, **limits):
    """What the kind's solver finds. Its solution has been replayed and held to its bound."""
    fields = {f.name: text for f, text in zip(kind.fields, kind.write(puzzle), strict=True)}
    job = puzzleq.solve(fields, kind=kind.name, algorithm=algorithm, **limits)
    return Result(*(getattr(job, name) for name in Result._fields))
