import pytest

from puzzleq import UsageError
from puzzleq.models.solver_file import load_solvers
from tests.shared import ROOT

SLIDING = '[mine]\nkind = "sliding"\n'


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.delenv("PUZZLEQ_SOLVERS", raising=False)

    def write_and_load(text):
        (tmp_path / "solvers.toml").write_text(text)
        return load_solvers(tmp_path)

    return write_and_load


def test_the_variable_wins_over_the_home_folder(load, monkeypatch):
    monkeypatch.setenv("PUZZLEQ_SOLVERS", str(ROOT / "examples/solvers/solvers.toml"))
    assert [(s.name, s.kind, s.description) for s in load("no TOML").usable.values()] == [
        ("mine", "sliding", "python3 best_first.py 3"),
        ("both-ends", "sliding", "both_ends:solve"),
        ("learned", "sliding", "distances:estimate (astar, weight 1.5, batch 100)"),
    ]


def test_only_a_file_that_was_named_must_exist(load, tmp_path, monkeypatch):
    assert load_solvers(tmp_path) == ({}, {})
    monkeypatch.setenv("PUZZLEQ_SOLVERS", str(tmp_path / "gone.toml"))
    with pytest.raises(UsageError, match=r"gone\.toml: No such file.*PUZZLEQ_SOLVERS"):
        load_solvers(tmp_path).named("mine")


def test_a_slip_in_the_syntax_is_refused_with_its_line(load):
    with pytest.raises(UsageError, match=r"solvers\.toml is not valid TOML.*line 3"):
        load(f"{SLIDING}command = ./mine").named("mine")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mine = 3", "this is not a table"),
        (SLIDING, "exactly one of"),
        (f'{SLIDING}python = "a:b"\ncommand = ["x"]', "exactly one of"),
        ('[mine]\npython = "a:b"', "which puzzles it solves"),
        ('[mine]\nkind = "chess"\npython = "a:b"', "'chess' is not a kind"),
        ('[mine]\nkind = "zuma"\nheuristic = "a:b"', "can't be searched with a heuristic"),
        (f'{SLIDING}command = "./x --fast"', "command must be a list"),
        (f"{SLIDING}command = []", "command must be a list"),
        (f'{SLIDING}command = ["x", 3]', "command must be a list"),
        (f'{SLIDING}python = "lab/search.py"', "a module and a function"),
        (f'{SLIDING}python = "a:b"\nmemory = 5', "no setting 'memory'"),
        (f'{SLIDING}python = "a:b"\nmemory_mb = true', "memory_mb must be a number"),
        (f'{SLIDING}python = "a:b"\nenv = {{ N = 1 }}', "env must be a table of texts"),
        (f'{SLIDING}python = "a:b"\nweight = 2', "weight is a setting of a heuristic"),
        (f'{SLIDING}heuristic = "a:b"\nwidth = 2', 'width needs search = "beam"'),
        (f'{SLIDING}heuristic = "a:b"\nweight = nan', "weight must be a number"),
        (f'{SLIDING}heuristic = "a:b"\nsearch = ["beam"]', "search must be"),
        (f'{SLIDING.replace("mine", "MINE")}python = "a:b"\n{SLIDING}', "another entry"),
    ],
)
def test_a_bad_entry_is_refused_with_its_name_and_the_cause(load, text, cause):
    with pytest.raises(UsageError, match=rf"solvers\.toml: \[mine\]: .*{cause}"):
        load(text).named("mine")


@pytest.mark.parametrize("name", ["auto", "astar", '"two words"'])
def test_a_name_must_be_free_and_fit_a_command_line(load, name):
    solvers = load(f'[{name}]\nkind = "sliding"\npython = "a:b"')
    assert (solvers.usable, solvers.named("auto"), solvers.named("astar")) == ({}, None, None)
    assert "name" in solvers.warnings()[0]


@pytest.mark.parametrize(
    ("program", "cause"),
    [("./gone", "there is no program"), ("./here", "chmod"), ("here", r"write \./here")],
)
def test_a_missing_program_is_refused_only_when_it_is_wanted(load, tmp_path, program, cause):
    (tmp_path / "here").touch()
    solvers = load(f'{SLIDING}command = ["{program}"]')
    with pytest.raises(UsageError, match=rf"\[mine\]: .*{cause}"):
        solvers.named("mine")
