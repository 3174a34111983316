"""What a comparison comes to, in the words that its text and its HTML share."""

from puzzleq.api_cli.output.compare.comparison import Comparison
from puzzleq.api_cli.output.compare.duel import Contest, Duel, Finding
from puzzleq.api_cli.output.phrases import plural

_SIDES = ("A", "B")


def harmony(comparison: Comparison) -> str:
    """The verdict on any number of runs."""
    if comparison.disputed:
        return f"The answers disagree on {plural(comparison.disputed, 'puzzle')}"
    return "No run contradicts another"


def verdict(duel: Duel) -> str:
    if not duel.shared:
        return "The batches have no puzzle in common"
    if disagreements := duel.disagree.puzzles:
        return f"The answers disagree on {plural(disagreements, 'puzzle')}"
    if duel.unproved:
        puzzles = plural(duel.both.puzzles, "puzzle")
        return f"Both have a solution for {puzzles}, and neither contradicts the other"
    if not duel.agree:
        return "No puzzle was solved by both"
    return f"The answers agree on the {plural(duel.agree, 'puzzle')} that both solved"


def findings(duel: Duel) -> dict[str, Finding]:
    """What differs, by heading, the gravest first."""
    found = {
        "Answers that disagree": duel.disagree,
        "Only A solved": duel.only_a_solved,
        "Only B solved": duel.only_b_solved,
    }
    return {heading: finding for heading, finding in found.items() if finding.puzzles}


def coverage(duel: Duel) -> str:
    rest = {
        "proved by neither" if duel.unproved else "solved by neither": duel.neither_solved,
        "in A alone": duel.only_in_a,
        "in B alone": duel.only_in_b,
    }
    phrases = [f"{count:,} {phrase}" for phrase, count in rest.items() if count]
    return "; ".join([f"{plural(duel.shared, 'puzzle')} in common", *phrases])


def ratio(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def time_lead(b_over_a: float | None, names: tuple[str, str] = _SIDES) -> str:
    return _lead(b_over_a, "{winner} is {factor}× as fast", names)


def node_lead(b_over_a: float | None, names: tuple[str, str] = _SIDES) -> str:
    return _lead(b_over_a, "{loser} generates {factor}× the nodes", names)


def cost_lead(contest: Contest, names: tuple[str, str] = _SIDES) -> str:
    wins = contest.a_cheaper.puzzles, contest.b_cheaper.puzzles
    phrases = [f"{name} wins {n:,}" for name, n in zip(names, wins, strict=True) if n]
    if level := contest.costs.count - sum(wins):
        phrases.append(f"{level:,} level")
    return ", ".join(phrases)


def _lead(b_over_a: float | None, phrase: str, names: tuple[str, str]) -> str:
    if b_over_a is None:
        return "Can't tell"
    factor = ratio(max(b_over_a, 1 / b_over_a))
    winner, loser = names if b_over_a > 1 else names[::-1]
    if factor == "1":
        return f"{names[0]} and {names[1]} are level"
    return phrase.format(winner=winner, loser=loser, factor=factor)
