import pytest
from small_game import write_yard

from quintain.lab.matchups import Matchup, MatchupRunner
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import TooManyPositionsError
from quintain.runtime.options import FightOptions
from quintain.work.executors import InProcessExecutor

ROOM = 10_000  # positions
# One blow fells either, and half of all blows land, so the leader wins 1/2 + 1/8 + 1/32 + ... of the duels.
LEADER_WINS = 2 / 3


class CountingPool(InProcessExecutor):
    jobs = 0

    def submit(self, *job):
        self.jobs += 1
        return super().submit(*job)


@pytest.fixture
def pool(tmp_path, monkeypatch):
    monkeypatch.setenv("QUINTAIN_CACHE", str(tmp_path / "cache"))
    return CountingPool()


@pytest.fixture
def yard(tmp_path):
    return load_game(write_yard(tmp_path / "yard"))


def sudden_death(game, first="a"):
    club, axe = (make_fighter(game, f"{weapon}, health=2") for weapon in ("Club", "Axe"))
    return Matchup.duel(club, axe, FightOptions(1, first))


def test_duels_are_solved_exactly_and_come_back_in_order(yard, pool):
    leads, follows = (sudden_death(yard), ROOM), (sudden_death(yard, first="b"), ROOM)
    results = MatchupRunner(pool).solve([leads, follows, leads])
    assert [one.score for one in results] == pytest.approx([LEADER_WINS, 1 - LEADER_WINS, LEADER_WINS])
    assert pool.jobs == 2


def test_a_duel_is_solved_again_only_after_an_edit_that_touches_it(yard, pool):
    def solved(game):
        return MatchupRunner(pool).solve([(sudden_death(game), ROOM)])[0]

    first = solved(yard)
    assert solved(yard) == solved(yard.changed(sets={"weapons.Pick.harm": 9})) == first
    assert pool.jobs == 1
    assert solved(yard.changed(sets={"weapons.Club.harm": 1})).score < first.score
    assert pool.jobs == 2


def test_a_duel_that_is_too_large_to_solve_can_be_sampled(yard, pool):
    runner, duel = MatchupRunner(pool), sudden_death(yard)
    assert isinstance(runner.solve_one(duel, positions=1), TooManyPositionsError)
    (totals,) = runner.sample([duel], 4_000, 1, "Sampling")
    assert totals.fights == 4_000
    assert totals.score == pytest.approx(LEADER_WINS, abs=4 * totals.score_error)
    assert runner.solve_one(duel, ROOM).score == pytest.approx(LEADER_WINS)


def test_a_sample_is_kept_for_any_batch_but_not_for_another_seed(yard, pool):
    duel = sudden_death(yard)
    party = duel._replace(a=duel.a * 2)
    alone, helped = MatchupRunner(pool).sample([duel, party], 1_000, 1, "Sampling")
    assert helped.score > alone.score + 0.1
    pool.jobs = 0
    assert MatchupRunner(pool).sample([party], 1_000, 1, "Sampling") == [helped]
    assert pool.jobs == 0
    assert MatchupRunner(pool).sample([party], 1_000, 2, "Sampling") != [helped]
