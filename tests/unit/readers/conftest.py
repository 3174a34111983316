import pytest

from puzzleq.api_cli.readers.jobs import read_input
from puzzleq.api_cli.readers.options import ReadOptions
from puzzleq.api_cli.readers.sources import Input
from puzzleq.models.errors import InputError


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
        return list(read_input(Input(paths, ()), ReadOptions(**options), self.warnings.append))

    def jobs(self, content, name="in", **options):
        return self.read(self.write(name, content), **options)

    def puzzles(self, content, name="in", **options):
        return [job.puzzle for job in self.jobs(content, name, **options)]

    def refusal(self, content, name="in", **options):
        with pytest.raises(InputError) as caught:
            self.jobs(content, name, **options)
        return str(caught.value)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Files(tmp_path)
