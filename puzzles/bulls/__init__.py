"""Bulls and Cows: score a guess against a secret."""

from puzzleq.kinds import (
    Dial,
    Field,
    Kind,
)
from puzzleq.puzzles.bulls.rules import (
    Codes,
    check,
    doubt,
    generate,
    parse,
    parse_answer,
    render,
    write,
)

KIND: Kind[Codes] = Kind(
    name="bulls",
    place=3,
    summary="Score a guess in Bulls and Cows.",
    fields=(
        Field("secret", "The code to be guessed: digits such as 1807, letters or colours."),
        Field("guess", "A code as long as the secret."),
    ),
    algorithms=(),
    answer_type=str,
    answer_label="score",
    cost_label=None,
    parse=parse,
    write=write,
    parse_answer=parse_answer,
    check=check,
    solve="puzzleq.puzzles.bulls.solver",
    render=render,
    generate=generate,
    doubt=doubt,
    dials=(
        Dial("length", "Digits in a code.", int, 4),
        Dial("distinct", "Repeat no digit within a code.", bool, False),
    ),
)
