"""Puts a study together: each stage's charts and findings, the claims, the method, and where the rules come from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from quintain.errors import listed
from quintain.formats import figure, named, percentage
from quintain.lab.balance.evidence import Evidence, game_args
from quintain.lab.balance.run import Balance
from quintain.lab.charts import Chart
from quintain.lab.picking import in_order
from quintain.lab.rating.records import Rating
from quintain.lab.study.check import checked_context
from quintain.lab.study.claims import Verdict
from quintain.lab.study.context import StudyContext
from quintain.lab.study.run import AttackSurvey, ChartAnswer, LeftOut, StudyOptions, StudyStage, run_study
from quintain.lab.study.tournament import Tournament
from quintain.lab.study.values import MARK
from quintain.packs.game import Game
from quintain.packs.review import our_choices
from quintain.report.caveats import led_by
from quintain.report.claims import claim_warnings, worded_verdict
from quintain.report.prose import backticked_names
from quintain.report.rating import RATINGS_SECTION, ratings_part
from quintain.report.samples import sampling_text, worded_chart
from quintain.report.study.attacks import attacks_part
from quintain.report.study.balance import balance_part
from quintain.report.study.claim_findings import claim_findings
from quintain.report.study.duels import duels_part
from quintain.report.study.first_screen import first_places
from quintain.report.study.records import Finding, Study, StudyPart, StudySection
from quintain.report.study.warnings import our_rows_warning, unmodelled_warning

_USUAL_OPTIONS = StudyOptions()
_NO_FIGHTS = (
    "There is no verdict on balance, since the rules do not say how a turn goes: only single attacks are shown."
)
_EXACT = (
    "Each attack is worked out from the game's rules over every face of every die, in exact "
    "fractions, and is rounded only to be shown."
)


def write_study(
    game: Game, options: StudyOptions = _USUAL_OPTIONS, on_chart: Callable[[Chart], object] = lambda chart: None
) -> Study:
    """A game's study. `on_chart` is given each chart soon after it is worked out, to draw it meanwhile."""
    context = checked_context(game)
    spec, attacks = context.plan.spec, context.attacks
    parts: list[StudyPart] = []
    sections: dict[str, StudySection] = {}
    with closing(run_study(context, options)) as stages:
        for stage in stages:
            parts.append(_part(stage, context))
            for section in (section for section in parts[-1].sections if section.charts):
                charts = tuple(worded_chart(_with_footnote(chart)) for chart in section.charts)
                earlier = sections.get(section.title, replace(section, charts=()))
                sections[section.title] = replace(earlier, charts=earlier.charts + charts)
                for chart in charts:
                    on_chart(chart)
    parts.sort(key=lambda part: not part.situations)
    ordered = tuple(
        sections[title] for title in in_order(one.title for part in parts for one in part.sections if one.charts)
    )
    drawn = [chart.name for section in ordered for chart in section.charts]
    verdicts = context.verdicts().items()
    claims = {name: replace(worded_verdict(one), chart=_linked(one.chart, drawn)) for name, one in verdicts}
    findings = [*(finding for part in parts for finding in part.findings), *claim_findings(claims)]
    findings = [
        _with_evidence(replace(one, chart=_linked(one.chart, drawn)), game, options, ordered, claims)
        for one in findings
    ]
    own = [
        *(chart.samples for section in sections.values() for chart in section.charts),
        *(one.samples for one in claims.values()),
    ]
    return Study(
        game=game.name,
        title=game.spec.name,
        intro=" ".join((spec.intro or game.spec.about).split()),
        changes=given_settings(game),
        entrants=len(attacks.roster),
        noun=game.spec.compare.noun,
        attacks=attacks.count,
        findings=tuple(findings),
        verdict=next((part.verdict for part in parts if part.verdict), _NO_FIGHTS),
        situations=dict(parts[0].situations),
        first=first_places(findings),
        claims=claims,
        sections=ordered,
        method=tuple(_method(context, parts, options.deep, is_rated=RATINGS_SECTION in sections, is_sampled=any(own))),
        rulings=rulings_in_force(game),
        our_rules=our_rules(game),
        credit=credit_lines(game),
        names=backticked_names(game),
        warnings=(
            *unmodelled_warning(game),
            *our_rows_warning(game),
            *(warning for part in parts for warning in part.warnings),
            *claim_warnings(claims),
        ),
    )


def _part(stage: StudyStage, context: StudyContext) -> StudyPart:
    match stage:
        case AttackSurvey():
            return _without(attacks_part(context.attacks, stage), context.plan.replaced_charts)
        case Tournament():
            return duels_part(stage)
        case Rating():
            return _without(ratings_part(stage), context.plan.replaced_charts)
        case Balance():
            return _without(balance_part(stage), context.plan.replaced_charts)
        case LeftOut("situations", why):
            return StudyPart(verdict=f"There is no verdict on balance. {why}")
        case LeftOut(_, why):
            return StudyPart(warnings=(f"The ratings are left out. {why}",))
        case ChartAnswer(query, charts, problem):
            if problem:
                return StudyPart(warnings=(f'The chart "{query.name}" is left out. {problem}',))
            titled = tuple(replace(chart, title=chart.title or _default_title(chart)) for chart, _ in charts)
            said = ((f"{text} {sampling_text(chart.samples)}".strip(), chart.name) for chart, text in charts if text)
            findings = tuple(Finding(query.spec.section, *one) for one in said)
            warnings = (led_by(f"In the chart {query.name}", one) for one in worded_chart(titled[0]).warnings)
            return StudyPart((StudySection(query.spec.section, titled),), findings, warnings=tuple(warnings))


def _with_evidence(
    finding: Finding, game: Game, options: StudyOptions, sections: Sequence[StudySection], claims: Mapping[str, Verdict]
) -> Finding:
    """A finding that has no commands of its own points to its claim's verdict, or to its chart's highest figure."""
    if finding.evidence:
        return finding
    if finding.claim:
        evidence = Evidence(("check", *game_args(game)), f"claims.{finding.claim}.holds", claims[finding.claim].holds)
        return replace(finding, kind="claim", evidence=(evidence,))
    args = "study", *game_args(game), "--play", options.play, "--effort", options.effort, *["--deep"] * options.deep
    points = (
        (point.y, f"sections.{section}.charts.{place}.points.{at}.y", point.margin)
        for section, one in enumerate(sections)
        for place, chart in enumerate(one.charts)
        if chart.name == finding.chart
        for at, point in enumerate(chart.points)
    )
    value, key, margin = max(points, default=(game.name, "game", 0))
    return replace(finding, kind=finding.kind or "chart", evidence=(Evidence(args, key, value, margin),))


def _method(
    context: StudyContext, parts: Sequence[StudyPart], deep: bool, is_rated: bool, is_sampled: bool
) -> Iterator[str]:
    sampled = [*(["the ratings"] if is_rated else []), *(["the claims and charts that say so"] if is_sampled else [])]
    if any(margin for one in parts[0].situations.values() for margin in one.margins.values()):
        sampled.insert(0, "the match-ups that say so")
    yield f"{f'Only {listed(sampled)} are' if sampled else 'Nothing here is'} sampled."
    yield from parts[0].method if parts[0].situations else ()
    yield _EXACT
    standard = " ".join(context.plan.spec.attacks.text.split())
    attacker = f" Every attacker is described as “{context.attacks.attacker}”." if context.attacks.attacker else ""
    yield (standard or "Each attack is made at its usual distance, with the usual choices.") + attacker
    yield from (paragraph for part in parts if not part.situations for paragraph in part.method)
    if not context.game.has_turns:
        yield "There are no duels, since the game's rules do not say how a turn goes."
    if not deep and (waiting := sum(query.spec.deep for query in context.charts)):
        yield f"`--deep` adds the charts that take longer: {waiting} more."
    yield from (f"Left out: {text}" for text in context.game.spec.leaves_out)


def _default_title(chart: Chart) -> str:
    if chart.kind == "distribution":
        outcomes = [float(point.x) for point in chart.points]
        return f"{chart.x_title} runs from {figure(min(outcomes))} to {figure(max(outcomes))}"
    end = (min if chart.low_is_good else max)(point.y for point in chart.points)
    low, high = next(point.ends for point in chart.points if point.y == end)
    rivals = [point for point in chart.points if point.ends[0] <= high and point.ends[1] >= low]
    rows = in_order(filter(None, map(chart.row, rivals)))
    is_sampled = any(point.margin for point in rivals)
    who = f"{listed(rows, 'or', most=3)} (too close to call)" if is_sampled and len(rows) > 1 else named(rows)
    amount = ("about " if is_sampled else "") + (percentage(end) if chart.percent else figure(end))
    return f"{chart.y_title} is {'lowest' if chart.low_is_good else 'highest'}{who and f' for {who}'}, at {amount}"


def _without(part: StudyPart, names: set[str]) -> StudyPart:
    kept = (replace(one, charts=tuple(c for c in one.charts if c.name not in names)) for one in part.sections)
    return replace(part, sections=tuple(kept))


def _with_footnote(chart: Chart) -> Chart:
    if not any(MARK in f"{point.x}{point.series}{point.note}" for point in chart.points):
        return chart
    return replace(chart, caption=f"{chart.caption}{MARK} has a trait that is not modelled.".strip())


def _linked(name: str, drawn: list[str]) -> str:
    """The chart of that name or the first that its `each` made, if it is in this study."""
    return name if name in drawn else next((chart for chart in drawn if name and chart.startswith(f"{name}-")), "")


def given_settings(game: Game) -> tuple[str, ...]:
    return tuple(f"{name}={value}" for name, value in (*game.given_rules, *game.given_sets))


def rulings_in_force(game: Game) -> dict[str, str]:
    return {f"{name}={value}": game.spec.rulings[name].text for name, value in game.rulings}


def credit_lines(game: Game) -> tuple[str, ...]:
    given = game.spec.credit
    source = f" Source: {given.url}" if given.url else ""
    return tuple(filter(None, (f"Author: {given.author}. Licence: {given.licence}.{source}", given.note)))


def our_rules(game: Game) -> tuple[str, ...]:
    """An entry of game.toml is given with its name, which its text may need; a remark in the rules stands alone."""
    texts = (
        rule.text if rule.place.file.casefold().endswith(".rules") else f"`{rule.name}` {rule.text}".strip()
        for rule in our_choices(game)
    )
    return tuple(dict.fromkeys(texts))
