"""The answer to `advise`, and smart play, which follows its rules of thumb."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from quintain.engine.budget import Budget, TooManyPositionsError
from quintain.engine.cast import Cast, Terms
from quintain.engine.fighters import Fighter
from quintain.lab.advice.thumbs import with_pins
from quintain.lab.effort import Effort
from quintain.packs.game import Game

if TYPE_CHECKING:
    from quintain.lab.advice.solving import Solved

# How many options are tried exactly at each step, and how many positions are listed before sampling takes over.
_EFFORTS = {"quick": (3, 40_000), "normal": (6, 150_000), "thorough": (12, 500_000)}
_LITTLE = 0.25


@dataclass(frozen=True)
class Option:
    """`score` is the chance to win, plus half that of a draw, with best play afterwards."""

    name: str
    score: float
    usual: bool


@dataclass(frozen=True)
class NextChoice:
    """If dice come first, `chance` is below 1, and this is only the likeliest choice to come up."""

    choice: str
    meaning: str
    options: tuple[Option, ...]
    circumstances: dict[str, str]
    chance: float


@dataclass(frozen=True)
class RuleOfThumb:
    """`lost_without` is the score that is lost if this rule alone is forgotten."""

    pin: str
    lost_without: float


@dataclass(frozen=True)
class Advice:
    """`kept` is the share of best play's gain over usual play that the rules keep.

    A duel that is too large is sampled, `fights` times for each score; best play is then not known.
    """

    me: str
    foe: str
    distance: int
    first: str | None
    next_choice: NextChoice | None
    rules_of_thumb: tuple[RuleOfThumb, ...]
    keep_usual: dict[str, str]  # the choices that come up and that no rule improves, each with its meaning
    usual_score: float
    rules_score: float
    best_score: float | None
    kept: float | None
    fights: int | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def give_advice(cast: Cast, effort: Effort, max_positions: int | None = None, spare_health: bool = False) -> Advice:
    """With `spare_health`, rules read health only if those that do not keep little: it makes later duels larger."""
    # numpy, scipy and llvmlite load only for the commands that need them.
    from quintain.lab.advice.learning import learn_thumbs
    from quintain.lab.advice.sampling import CONFIRMING_FIGHTS, sampled_thumbs
    from quintain.lab.advice.solving import Solved

    tries, positions = _EFFORTS[effort]
    cast = replace(cast, deciding=(0,))
    try:
        solved = Solved(cast, Budget(positions=max_positions or positions))
        next_choice, learnt = _next_choice(solved), learn_thumbs(solved, tries, read_health=not spare_health)
        if spare_health and learnt.score - learnt.usual < _LITTLE * (solved.best_score - learnt.usual):
            learnt = max(learnt, learn_thumbs(solved, tries, read_health=True), key=lambda one: one.score)
    except TooManyPositionsError:
        solved, next_choice, learnt = None, None, sampled_thumbs(cast, tries)
    thumbs, usual, score, without = learnt
    rules = tuple(RuleOfThumb(thumb.text(cast.game), score - less) for thumb, less in zip(thumbs, without, strict=True))
    met = {solved.moment(position).choice for position in solved.board.choices} if solved else set()
    gain = solved.best_score - usual if solved else 0
    return Advice(
        cast.fighters[0].text,
        cast.fighters[1].text,
        cast.terms.distance,
        cast.terms.first,
        next_choice,
        rules,
        {name: cast.game.spec.choices[name].text for name in sorted(met - {thumb.choice for thumb in thumbs})},
        usual,
        score,
        solved.best_score if solved else None,
        min(1.0, (score - usual) / gain) if gain > 1e-9 else None,
        None if solved else CONFIRMING_FIGHTS,
        cast.notes,
        cast.warnings,
    )


def smart_pins(game: Game, me: Fighter, foe: Fighter, terms: Terms, effort: Effort = "quick") -> tuple[str, ...]:
    """The rules of thumb for one kind of fighter, to be given to `with_pins`.

    A pack can keep a choice out of them, since two sides that had each learnt to wait would never meet.
    """
    me = with_pins(game, me, [f"{name}=usual" for name, choice in game.spec.choices.items() if not choice.smart])
    return tuple(
        rule.pin for rule in give_advice(Cast(game, [me, foe], [0, 1], terms), effort, spare_health=True).rules_of_thumb
    )


def _next_choice(solved: "Solved") -> NextChoice | None:
    move = solved.next_move()
    if move is None:
        return None
    game, word = solved.cast.game, solved.cast.narrator.word
    choice, options = move.moment[:2]
    readings = move.moment.readings | move.healths
    type = game.rules.vocabulary.choices[choice].type
    return NextChoice(
        choice,
        game.spec.choices[choice].text,
        tuple(Option(word(type, o), score, o == options[0]) for o, score in zip(options, move.scores, strict=True)),
        {name: word(type, readings[name]) for name, type in game.rules.readable[choice].items() if name in readings},
        move.chance,
    )
