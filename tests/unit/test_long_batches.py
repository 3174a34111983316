import pytest

import puzzleq


@pytest.mark.parametrize(
    ("shape", "count", "options", "total"),
    [
        ("5x5", 90, {}, "1 h 30 min"),
        ("2x9", 10, {}, "10 min 0 s"),
        ("4x4", 90, {}, None),
        ("5x5", 9, {}, None),
        ("5x5", 90, {"time_limit": 100}, None),
        ("5x5", 90, {"node_limit": 100}, None),
    ],
)
def test_many_big_boards_under_the_default_limit_are_warned_of(
    default, shape, count, options, total
):
    boards, said = puzzleq.generate("sliding", count=count, seed=1, shape=shape), []
    default.client.submit(boards, on_warning=said.append, **options)
    assert [total in text and "time_limit" in text for text in said] == [True] * bool(total)
