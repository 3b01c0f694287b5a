"""The wording of claims: their verdicts, their figures, and names for the figures of a claim that gives none."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from quintain.errors import listed
from quintain.formats import counted, plural, spoken
from quintain.lab.difference import VerdictChange
from quintain.lab.picking import grouped
from quintain.lab.study.claims import ClaimFigure, ClaimOrigin, Verdict
from quintain.report.caveats import draw_warnings
from quintain.report.samples import sampling_text
from quintain.report.titles import capitalized

MOST_READINGS = 8

_ANSWERS = {"question": {"holds": "yes", "fails": "no"}, "rule": {"holds": "followed", "fails": "not followed"}}
_WHOSE = {
    "designer": "",
    "author": "The author's claim ({}), in our words",
    "rule": "A rule of the game ({}), in our words",
    "question": "Our question",
}
_COUNTED: dict[ClaimOrigin, tuple[str, str]] = {
    "designer": ("claim", ""),
    "author": ("claim", " of the author's"),
    "question": ("question", " of ours"),
    "rule": ("rule", " checked"),
}
_VERBS = {
    "holds": ("holds", "hold"),
    "fails": ("fails", "fail"),
    "untested": ("cannot be tested",) * 2,
    "unsettled": ("cannot be settled by sampling",) * 2,
}
_OWN_VERBS = {
    "question": {"holds": ("comes out yes", "come out yes"), "fails": ("comes out no", "come out no")},
    "rule": {"holds": ("is followed", "are followed"), "fails": ("is not followed", "are not followed")},
}
_SIGNS = {ast.Add: "plus", ast.Sub: "minus", ast.Mult: "times", ast.Div: "over"}
_SUMMARIES = {
    "min": "lowest",
    "max": "highest",
    "mean": "mean",
    "sum": "total",
    "len": "number of",
    "best": "leaders in",
    "worst": "last in",
}
_PARTS = {"fell": "chance to fell", "to_fell": "attacks to fell", "falls": "chance of falling"}
_STEP_PARTS = {
    "reached": "chance of reaching",
    "through": "chance of getting through",
    "through_if_reached": "chance, once there, of getting through",
}
_TABLES = {"measures": "{} dealt by {}", "pools": "{} left to {}", "ends": "chance of ending {} for {}"}


def verdict_word(verdict: Verdict) -> str:
    """The verdict in the same word whatever its origin, for programs to read."""
    if verdict.unsettled:
        return "unsettled"
    return "untested" if verdict.holds is None else "holds" if verdict.holds else "fails"


def answer_word(verdict: Verdict) -> str:
    """The verdict for people: only a claim holds or fails."""
    word = verdict_word(verdict)
    return _ANSWERS.get(verdict.origin, {}).get(word, word)


def whose(verdict: Verdict) -> str:
    """Where a claim comes from; nothing, if it is the designer's own."""
    return _WHOSE[verdict.origin].format(verdict.section)


def statement(verdict: Verdict) -> str:
    """The claim or the question, led by whose it is."""
    return ": ".join(filter(None, [whose(verdict), verdict.question or verdict.says]))


def flip_lead(verdict: Verdict) -> str:
    """The opposite verdict, as the start of a sentence that goes on with "under" and a ruling."""
    opposite = answer_word(replace(verdict, holds=not verdict.holds))
    return {"question": "The answer is", "rule": "It is"}.get(verdict.origin, "It") + f" {opposite}"


def tally(verdicts: Iterable[Verdict]) -> str:
    """A sentence that counts the verdicts for each origin."""
    groups = grouped((one.origin, one) for one in verdicts)
    sentences = []
    for origin in filter(groups.__contains__, _COUNTED):
        counts = Counter(map(verdict_word, groups[origin]))
        (noun, owner), verbs = _COUNTED[origin], _VERBS | _OWN_VERBS.get(origin, {})
        parts = (f"{counts[word]} {forms[counts[word] > 1]}" for word, forms in verbs.items() if counts[word])
        sentences.append(f"Of {counted(len(groups[origin]), noun)}{owner}, {listed(parts)}.")
    return " ".join(sentences)


def in_reading_order(verdicts: Mapping[str, Verdict]) -> list[tuple[str, Verdict]]:
    """Claims, then questions, then rules; and in each, those that do not hold first."""
    return sorted(verdicts.items(), key=lambda entry: ([*_COUNTED].index(entry[1].origin), entry[1].holds is True))


def _claims_held(verdicts: Mapping[str, Verdict]) -> Iterator[tuple[int, int, str]]:
    for origin, whose in {"designer": "", "author": " of the author's"}.items():
        if made := [one for one in verdicts.values() if one.origin == origin]:
            held = sum(one.holds is True for one in made)
            yield held, len(made), f"claims{whose} hold" if made[1:] else f"claim{whose} holds"


def _claims_title(verdicts: Mapping[str, Verdict]) -> str:
    origins = {one.origin for one in verdicts.values()}
    nouns = dict.fromkeys(plural(noun) for origin, (noun, _) in _COUNTED.items() if origin in origins)
    return f"The {listed(nouns)}, tested"


CLAIM_FILTERS: dict[str, Callable[..., object]] = {
    "verdict": verdict_word,
    "answer": answer_word,
    "whose": whose,
    "flip_lead": flip_lead,
    "tally": tally,
    "in_reading_order": in_reading_order,
    "claims_held": _claims_held,
    "claims_title": _claims_title,
}


def grounds(verdict: Verdict, stop: str = "") -> Iterator[str]:
    """What a verdict rests on. `stop` follows each figure."""
    yield from filter(None, [verdict.problem])
    yield from (_figure_text(one) + stop for one in verdict.figures)
    if verdict.exceptions:
        yield f"The test fails for {listed(verdict.exceptions, most=MOST_READINGS)}."
    yield from filter(None, [sampling_text(verdict.samples)])


def claim_warnings(verdicts: Mapping[str, Verdict]) -> Iterator[str]:
    for name, verdict in verdicts.items():
        yield from draw_warnings(verdict.draws, "fight" if verdict.samples else "duel", f"In the claim {name}")


def _figure_text(figure: ClaimFigure) -> str:
    """A figure on one line, such as "Gain: Light 25%; Heavy 16.7%"."""
    readings = [f"{reading.of} {reading.text}".strip() for reading in figure.readings[:MOST_READINGS]]
    if len(figure.readings) > MOST_READINGS:
        readings.append(f"and {len(figure.readings) - MOST_READINGS} more")
    return f"{figure.name}: {'; '.join(readings) or 'none'}"


def label(node: ast.expr) -> str:
    """What an expression stands for. Whatever has no plain wording stays as it was written.

    >>> label(ast.parse('attack("Adze", "Golem", distance=2).damage / 2', mode="eval").body)
    'Damage of Adze against Golem (distance 2) over 2'
    """
    text = _words(node, frozenset())
    return text if text == ast.unparse(node) and not isinstance(node, ast.Name) else capitalized(text)


def _words(node: ast.expr, each: frozenset[str]) -> str:
    """`each` holds the names that loops bind."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Constant(value=number) if not isinstance(number, bool):
            return f"{float(number):g}"  # type: ignore[arg-type]
        case ast.Name(id=name) | ast.Attribute(value=ast.Name(id=name), attr="name" | "label"):
            return "each" if name in each else spoken(name)
        case ast.Attribute() | ast.Subscript() if entry := _table_entry(node, each):
            return entry
        case ast.Attribute(value=ast.Subscript(value=ast.Attribute(attr="steps")) as step, attr=part) if (
            part in _STEP_PARTS
        ):
            return f"{_STEP_PARTS[part]} {_words(step, each)}"
        case ast.Attribute(value=ast.Call(func=ast.Name("day")) as day, attr="survives"):
            return f"chance of winning every fight for {_words(day, each)}"
        case ast.Attribute(value=owner, attr=part):
            return f"{_PARTS.get(part, spoken(part))} of {_words(owner, each)}".removesuffix(" of each")
        case ast.Subscript(value=ast.Attribute(value=owner, attr="steps"), slice=ast.Constant(value=int(at))):
            return f"step {at + 1} of {_words(owner, each)}"
        case ast.GeneratorExp() | ast.ListComp():
            return _words(node.elt, each | {ast.unparse(clause.target) for clause in node.generators})
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _SIGNS:
            sides = (
                f"({_words(one, each)})" if isinstance(one, ast.BinOp) else _words(one, each) for one in (left, right)
            )
            return f" {_SIGNS[type(sign)]} ".join(sides)
        case ast.Call(
            func=ast.Name("attack" | "duel" | "fight" as name), args=[_] | [_, _] as sides, keywords=keywords
        ):
            words = _party if name == "fight" else _words
            return " against ".join(words(side, each) for side in sides) + _terms(keywords, each)
        case ast.Call(func=ast.Name("day"), args=[party, first, *more], keywords=keywords):
            steps = first.elts if isinstance(first, ast.List | ast.Tuple) and not more else [first, *more]
            through = ", then ".join(_party(step, each) for step in steps)
            return f"{_party(party, each)} through {through}{_terms(keywords, each)}"
        case ast.Call(func=ast.Attribute(value=owner, attr="fighter"), args=[who], keywords=[]):
            return f"{_words(who, each)} in {_words(owner, each)}"
        case ast.Call(func=ast.Name(name), args=[only], keywords=[]) if name in _SUMMARIES:
            return f"{_SUMMARIES[name]} {_words(only, each)}"
        case ast.Call(func=ast.Name("percent"), args=[only]):
            return _words(only, each)
    return ast.unparse(node)


def _terms(keywords: list[ast.keyword], each: frozenset[str]) -> str:
    terms = ", ".join(f"{one.arg} {_words(one.value, each)}" for one in keywords)
    return f" ({terms})" if terms else ""


def _table_entry(node: ast.Attribute | ast.Subscript, each: frozenset[str]) -> str:
    """One of a sampled fighter's measures, pools, ends or choices; nothing, if the node is not that."""
    name = spoken(node.attr) if isinstance(node, ast.Attribute) else _words(node.slice, each)
    match node.value:
        case ast.Attribute(value=ast.Attribute(value=owner, attr="left"), attr=table) if table in _TABLES:
            return f"{_TABLES[table].format(name, _words(owner, each))}, if the party gets through"
        case ast.Attribute(value=owner, attr=table) if table in _TABLES:
            return _TABLES[table].format(name, _words(owner, each))
        case ast.Attribute(value=ast.Attribute(value=owner, attr="choices"), attr=choice):
            return f"times that {choice}={name} is taken by {_words(owner, each)}"
    return ""


def _party(node: ast.expr, each: frozenset[str]) -> str:
    """
    >>> _party(ast.parse('["Adze", f"{n}x Golem"]', mode="eval").body, frozenset())
    'Adze | {n}x Golem'
    """
    if isinstance(node, ast.List | ast.Tuple):
        return " | ".join(_party(one, each) for one in node.elts)
    return (
        "".join(_words(part, each) for part in node.values) if isinstance(node, ast.JoinedStr) else _words(node, each)
    )


def worded_verdict(verdict: Verdict) -> Verdict:
    """The verdict with a name in words for each figure and, if it is unsettled, the reason."""
    if verdict.unsettled:
        close = f" Too close to call: {listed(verdict.close, most=MOST_READINGS)}." if verdict.close else ""
        verdict = replace(verdict, problem=f"Sampling cannot settle this: its intervals allow either answer.{close}")
    flips = tuple(replace(flip, figures=_named(flip.figures)) for flip in verdict.flips)
    return replace(verdict, figures=_named(verdict.figures), flips=flips)


def worded_changes(changes: Mapping[str, VerdictChange]) -> dict[str, VerdictChange]:
    return {name: VerdictChange(worded_verdict(one.before), worded_verdict(one.after)) for name, one in changes.items()}


def _named(figures: Iterable[ClaimFigure]) -> tuple[ClaimFigure, ...]:
    named: dict[str, ClaimFigure] = {}
    for one in figures:
        name = label(one.expression) if one.expression and label(one.expression) not in named else one.name
        named[name] = ClaimFigure(name, one.readings)
    return tuple(named.values())
