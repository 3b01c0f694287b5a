import json
from contextlib import suppress
from random import Random

import pytest

from quintain.api.attacks import roll
from quintain.api.play import play
from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import RollDice
from quintain.errors import QuintainError
from quintain.packs.files import bundled_names
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import interpreter_for
from quintain.runtime.options import FightOptions
from quintain.runtime.scenario import Scenario
from quintain.runtime.state import FightState
from quintain.solvers.attacks import attack_odds
from quintain.tabletop.encounter import game_of


@pytest.fixture(params=bundled_names())
def game(request):
    return load_game(request.param)


def party(game, random, count):
    return [entrant.description for entrant in random.sample(game.entrants, count)]


def everything(fight):
    return fight.question, fight.fighters, fight.log, fight.winner


def test_usual_play_at_the_table_is_the_fight_that_is_sampled(game):
    random = Random(1)
    for seed in range(4):
        a, b = party(game, random, 2), party(game, random, 2)
        fight = play(game, a, b, dice="auto", auto="both", seed=seed, distance=5)
        faces = iter([face for step in json.loads(fight.path.read_bytes())["log"] for face in step.get("faces", [])])
        scenario = Scenario(
            game, [make_fighter(game, text) for text in (*a, *b)], [0, 0, 1, 1], FightOptions(distance=5)
        )
        state = FightState(
            interpreter_for(game.rules, scenario.compile_options(RunMode.SAMPLE, narrated=True)), scenario
        )
        while isinstance(state.step, RollDice):
            state.apply(state.throw(lambda sides, faces=faces: next(faces)).value)
        assert next(faces, None) is None
        assert state.column(game.spec.health) == [one.pools[game.spec.health].now for one in fight.fighters]


def meddle(fight, random):
    game, question = game_of(fight), fight.question
    name, number = random.choice(fight.fighters).name, random.randrange(9)
    edits = [
        lambda: fight.edit(name, f"{random.choice(list(fight.fighters[0].pools))}={number}"),
        lambda: fight.edit(name, random.choice([*game.spec.conditions, *party(game, random, 1)])),
        lambda: fight.set_distance(number, random.choice([name, None])),
        lambda: fight.remove(name) if number < 3 else fight.always(),
        lambda: fight.add(random.choice("ab"), party(game, random, 1 if len(fight.fighters) < 5 else 0)),
    ]
    if not question or random.random() < 0.25:
        random.choice(edits)()
    else:
        fight.answer(random.choice(getattr(question, "options", ["", 1, 2, "=3", "=7"])))


@pytest.mark.parametrize("is_resumed", [True, False])
def test_whatever_is_done_can_be_undone_and_resumed(game, is_resumed):
    random = Random(2)
    fight = play(game, party(game, random, 2), party(game, random, 2), dice="ask", seed=2, distance=2)
    history = [everything(fight)]
    for _ in range(70):
        with suppress(QuintainError):
            meddle(fight, random)
            history.append(everything(fight))
        assert everything(fight) == history[-1]
        assert all(one.distance is None or one.distance >= 1 for one in fight.fighters)
    assert len(history) > 35
    if is_resumed:
        fight = play(resume=fight.path)
    while fight.can_undo:
        assert everything(fight) == history.pop()
        fight.undo()
    assert history == [everything(fight)]


def test_a_rolled_attack_is_one_that_the_odds_allow_and_its_faces_repeat_it(game):
    for seed, attacker in enumerate(party(game, Random(3), 5) * 4):
        rolled = roll(game, attacker, game.targets[0], seed=seed)
        odds = attack_odds(game, attacker, game.targets[0])
        assert all(rolled.measures[name] in one.weights for name, one in odds.measures.items())
        assert roll(game, attacker, game.targets[0], dice=rolled.dice).log == rolled.log
