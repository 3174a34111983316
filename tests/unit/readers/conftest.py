import pytest

from puzzleq import InputError
from puzzleq.api_cli.input.hints import ReadOptions
from puzzleq.api_cli.input.jobs import read_input
from puzzleq.api_cli.input.sources import Input
from puzzleq.models.messages import Message, as_flag


class Files:
    """Writes files into the working folder, and reads them."""

    def __init__(self, folder):
        self.folder = folder
        self.warnings = []

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, *paths, **options):
        paths = [str(path) for path in paths]
        return list(read_input(Input(paths, ()), ReadOptions.of(**options), self._warn))

    def _warn(self, text):
        self.warnings.append(Message(text).spelled(as_flag))

    def jobs(self, content, name="in", **options):
        return self.read(self.write(name, content), **options)

    def puzzles(self, content, name="in", **options):
        return [job.puzzle for job in self.jobs(content, name, **options)]

    def refusal(self, content, name="in", **options):
        with pytest.raises(InputError) as caught:
            self.jobs(content, name, **options)
        return caught.value.message.spelled(as_flag)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Files(tmp_path)
