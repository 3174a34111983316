"""What a comparison comes to, in the words that its text and its HTML share."""

from puzzleq.api_cli.common.phrases import plural
from puzzleq.api_cli.reports.compare.comparison import Comparison, Finding


def verdict(comparison: Comparison) -> str:
    if not comparison.shared:
        return "The batches have no puzzle in common"
    if disagreements := comparison.disagree.puzzles:
        return f"The answers disagree on {plural(disagreements, 'puzzle')}"
    if not comparison.agree:
        return "No puzzle was solved by both"
    return f"The answers agree on the {plural(comparison.agree, 'puzzle')} that both solved"


def findings(comparison: Comparison) -> dict[str, Finding]:
    """What differs, by heading, the gravest first."""
    found = {
        "Answers that disagree": comparison.disagree,
        "Only A solved": comparison.only_a_solved,
        "Only B solved": comparison.only_b_solved,
    }
    return {heading: finding for heading, finding in found.items() if finding.puzzles}


def coverage(comparison: Comparison) -> str:
    rest = {
        "solved by neither": comparison.neither_solved,
        "in A alone": comparison.only_in_a,
        "in B alone": comparison.only_in_b,
    }
    phrases = [f"{count:,} {phrase}" for phrase, count in rest.items() if count]
    return "; ".join([f"{plural(comparison.shared, 'puzzle')} in common", *phrases])


def ratio(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def time_lead(b_over_a: float) -> str:
    return _lead(b_over_a, "{winner} is {factor}× as fast")


def node_lead(b_over_a: float) -> str:
    return _lead(b_over_a, "{loser} generates {factor}× the nodes")


def _lead(b_over_a: float, phrase: str) -> str:
    factor = ratio(max(b_over_a, 1 / b_over_a))
    winner, loser = ("A", "B") if b_over_a > 1 else ("B", "A")
    if factor == "1":
        return "A and B are level"
    return phrase.format(winner=winner, loser=loser, factor=factor)
