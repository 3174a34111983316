import pytest
from hypothesis import given
from hypothesis import strategies as st

import puzzleq
from puzzleq.kinds import Dice, IllegalMove, PuzzleError
from puzzleq.puzzles.bulls import KIND
from tests.doors import result_of


def solve(secret, guess):
    return result_of(KIND, KIND.parse(secret, guess))


def score_by_crossing_out(secret, guess):
    misses = [(mine, theirs) for mine, theirs in zip(secret, guess, strict=True) if mine != theirs]
    spare = [mine for mine, _ in misses]
    for _, theirs in misses:
        if theirs in spare:
            spare.remove(theirs)
    return f"{len(secret) - len(misses)}A{len(misses) - len(spare)}B"


@given(st.lists(st.tuples(st.sampled_from("0129"), st.sampled_from("0139")), min_size=1))
def test_the_score_is_that_of_crossing_out_digits(pairs):
    secret, guess = map("".join, zip(*pairs, strict=True))
    assert solve(secret, guess).answer == score_by_crossing_out(secret, guess)


def test_there_is_nothing_to_minimise():
    result = solve("1807", "7810")
    assert (result.answer, result.solution) == ("1A3B", "")
    assert (result.optimal, result.lower_bound) == (None, None)


def test_the_longest_codes_are_scored():
    assert solve("7" * 100_000, "7" * 100_000).answer == "100000A0B"
    assert solve("01" * 50_000, "10" * 50_000).answer == "0A100000B"


@pytest.mark.parametrize("text", ["0107", ' "0107" ', "'0107", "0 1 0 7", "[0,1,0,7]", "0107.0"])
def test_leading_zeros_are_kept_however_a_code_is_written(text):
    assert KIND.parse(text, "0000") == ("0107", "0000")


@pytest.mark.parametrize(
    ("secret", "guess", "message"),
    [
        ("1123", "111", "lengths differ.*spreadsheet may have dropped a leading zero"),
        ("", "", "the secret is empty"),
        ("12", "", "the guess is empty"),
        ("12a4", "1234", "only the digits 0 to 9"),
        ("\u0661\u0662", "12", "only the digits 0 to 9"),
        ("1.2E+20", "1234", "spreadsheet may have rounded"),
        pytest.param("1" * 100_001, "1" * 100_001, "the most is 100,000", id="too long"),
    ],
)
def test_bad_codes_are_refused_with_the_cause(secret, guess, message):
    with pytest.raises(PuzzleError, match=message):
        KIND.parse(secret, guess)


@pytest.mark.parametrize("text", ["1A3B", ' "1a 3b" ', "01A3B", "1 bull and 3 cows"])
def test_a_score_has_one_spelling(text):
    assert KIND.parse_answer(text) == "1A3B"


def test_no_solution_is_taken():
    with pytest.raises(IllegalMove, match="no moves"):
        KIND.check(("1", "1"), "1")


def test_the_drawing_uses_each_digit_of_the_secret_once():
    *_, frame = KIND.render(("1123", "0111"), "")
    assert [cell.text for cell in frame.rows[-1]] == [".", "A", "B", "."]


def test_distinct_codes_repeat_no_digit():
    secret, guess = next(KIND.generate(Dice(1), length=10, distinct=True))
    assert sorted(secret) == sorted(guess) == list("0123456789")


@pytest.mark.parametrize(
    "written",
    [
        *("1A2B", "1 a 2 b", "A1B2", "1/2", "1-2", "+1-2", "1:2", "1 2", "(1, 2)", "[1.0, 2.0]"),
        *("1B2C", "1b 2w", "B1W2", "1 bull and 2 cows", "2 cows, 1 bull", "1 black, 2 white"),
        *("Bulls: 1, Cows: 2", '{"white": 2, "black": 1}'),
    ],
)
def test_a_score_is_read_in_its_usual_spellings(written):
    assert KIND.parse_answer(written) == "1A2B"


@pytest.mark.parametrize("written", ["12", "1.2", "2B", "1B2A", "1 2 3"])
def test_what_may_be_two_scores_is_none(written):
    with pytest.raises(PuzzleError):
        KIND.parse_answer(written)


def test_codes_may_be_letters_or_colours():
    job = puzzleq.solve({"secret": "red, Blue, black, Z", "guess": "rkbb"})
    assert (job.puzzle, job.answer) == ("RBKZ|RKBB", "1A2B")
