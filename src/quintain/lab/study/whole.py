"""Puts a study together from its parts."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from quintain.errors import QuintainError
from quintain.lab.charts import Chart
from quintain.lab.rating import report as ratings
from quintain.lab.study import duels, general
from quintain.lab.study.checking import checked_inquiry
from quintain.lab.study.duels_report import duels_part
from quintain.lab.study.felling import fellings, with_paces
from quintain.lab.study.findings import BEATEN, HARD, LEADS, TWINS, beaten, beaten_findings
from quintain.lab.study.idle import unmodelled_warning
from quintain.lab.study.inquiry import Inquiry
from quintain.lab.study.profiles import measure_profiles
from quintain.lab.study.provenance import changes, credit, our_rules, rulings
from quintain.lab.study.questions import Question, answer
from quintain.lab.study.records import Finding, Part, Section, Study, Verdict
from quintain.lab.study.subjects import MARK
from quintain.lab.study.unmeasured import with_unmeasured
from quintain.packs.game import Game
from quintain.work.executors import workers
from quintain.work.progress import task

_QUICK_WORKERS = 2  # Each costs about 90 MB, and a quick study should suit any machine.
_EXACT = (
    "Each attack is worked out from the game's rules over every face of every die, in exact "
    "fractions, and is rounded only to be shown."
)


def run_study(
    game: Game, deep: bool = False, jobs: int | None = None, on_chart: Callable[[Chart], object] = lambda chart: None
) -> Study:
    """`on_chart` is given each chart soon after it is worked out, so that it can be drawn meanwhile."""
    inquiry = checked_inquiry(game)
    spec, bench = inquiry.plan.spec, inquiry.bench
    parts = []
    for part in _parts(inquiry, deep, jobs):
        sections = [replace(one, charts=tuple(map(_with_footnote, one.charts))) for one in part.sections]
        parts.append(replace(part, sections=tuple(sections)))
        for chart in (chart for section in sections for chart in section.charts):
            on_chart(chart)
    titled: dict[str, Section] = {}
    for section in (section for part in parts for section in part.sections if section.charts):
        earlier = titled.get(section.title)
        titled[section.title] = replace(earlier, charts=earlier.charts + section.charts) if earlier else section
    drawn = [chart.name for section in titled.values() for chart in section.charts]
    claims = {name: replace(one, chart=_linked(one.chart, drawn)) for name, one in inquiry.verdicts().items()}
    findings = [*(finding for part in parts for finding in part.findings), *_claim_findings(claims)]
    findings.sort(key=lambda finding: (finding.topic not in (LEADS, HARD, BEATEN), finding.topic == TWINS))
    standard = (
        " ".join(spec.attacks.text.split()) or "Each attack is made at its usual distance, with the usual choices."
    )
    return Study(
        game=game.name,
        title=game.spec.name,
        intro=" ".join((spec.intro or game.spec.about).split()),
        changes=changes(game),
        entrants=len(bench.roster),
        noun=game.spec.compare.noun,
        attacks=bench.count,
        findings=tuple(replace(finding, chart=_linked(finding.chart, drawn)) for finding in findings),
        claims=claims,
        sections=tuple(titled.values()),
        method=(
            f"{'Only the ratings are' if ratings.SECTION in titled else 'Nothing here is'} sampled. {_EXACT}",
            standard + (f" Every attacker is described as “{bench.attacker}”." if bench.attacker else ""),
            *(paragraph for part in parts for paragraph in part.method),
            *(f"Left out: {text}" for text in game.spec.leaves_out),
        ),
        rulings=rulings(game),
        our_rules=our_rules(game),
        credit=credit(game),
        warnings=(*unmodelled_warning(game), *(warning for part in parts for warning in part.warnings)),
    )


def _parts(inquiry: Inquiry, deep: bool, jobs: int | None) -> Iterator[Part]:
    spec, bench = inquiry.plan.spec, inquiry.bench
    replaced = {*spec.hide, *spec.charts}
    profiles = sorted(with_unmeasured(bench, measure_profiles(bench)), key=lambda profile: -profile.mean_damage)
    felled = fellings(bench, profiles)
    yield _without(general.general_study(bench, profiles, felled), replaced)
    outdone = beaten(with_paces(profiles, felled))
    questions = [question for question in inquiry.questions if deep or not question.table.deep]
    yield from _answers([question for question in questions if not inquiry.needs_duels(question)], inquiry)
    if inquiry.game.has_turns:
        tournament = duels.Tournament(inquiry.ring, profiles, deep, replaced)
        with workers(jobs or (None if deep else _QUICK_WORKERS)) as pool:
            asked = inquiry.duels_needed([*questions, *inquiry.claims.values()])
            inquiry.ring.solve([*tournament.bouts(pool), *tournament.appeals(outdone).values(), *asked], pool)
            outdone = list(tournament.after_appeals(outdone))
            yield duels_part(tournament)
            if deep and not replaced.issuperset(ratings.CHART_NAMES):
                yield _without(ratings.ratings_part(inquiry.game, pool), replaced)
    else:
        yield Part(method=("There are no duels, since the game's rules do not say how a turn goes.",))
    if len(profiles) > 1:
        yield Part(findings=tuple(beaten_findings(outdone, bench.game.spec.compare.noun)))
    yield from _answers(list(filter(inquiry.needs_duels, questions)), inquiry)
    if waiting := len(inquiry.questions) - len(questions):
        yield Part(method=(f"`--deep` adds the charts that take longer: {waiting} more.",))


def _answers(questions: list[Question], inquiry: Inquiry) -> Iterator[Part]:
    with task("Working out charts", len(questions)) as advance:
        for question in questions:
            yield _answered(question, inquiry)
            advance(1)


def _answered(question: Question, inquiry: Inquiry) -> Part:
    try:
        answers = list(answer(question, inquiry.evaluator))
    except QuintainError as error:
        return Part(warnings=(f'The chart "{question.name}" is left out. {inquiry.excuse(error, question.inherited)}',))
    section = Section(question.table.section, tuple(chart for chart, _ in answers))
    return Part((section,), tuple(finding for _, finding in answers if finding))


def _without(part: Part, names: set[str]) -> Part:
    kept = (replace(one, charts=tuple(c for c in one.charts if c.name not in names)) for one in part.sections)
    return replace(part, sections=tuple(kept))


def _with_footnote(chart: Chart) -> Chart:
    if not any(MARK in f"{point.x}{point.series}{point.note}" for point in chart.points):
        return chart
    return replace(chart, caption=f"{chart.caption}{MARK} has a trait that is not modelled.".strip())


def _linked(name: str, drawn: list[str]) -> str:
    """The chart of that name or the first that its `each` made, if it is in this study."""
    return name if name in drawn else next((chart for chart in drawn if name and chart.startswith(f"{name}-")), "")


def _claim_findings(claims: Mapping[str, Verdict]) -> Iterator[Finding]:
    for name, verdict in claims.items():
        says = f"“{verdict.says}”"
        turns = " or ".join(f"`{flip.ruling}={flip.value}`" for flip in verdict.flips)
        if verdict.holds is None:
            yield Finding("Claims not tested", f"{says} {verdict.problem}", claim=name)
        elif not verdict.holds:
            yield Finding("Claims that fail", says + f" It holds under {turns}." * bool(turns), verdict.chart, name)
        elif not verdict.expected:
            yield Finding("Claims that now hold", f"{says} It was expected to fail.", verdict.chart, name)
