import csv
import io
import json
from types import SimpleNamespace

import numpy as np
import pytest
from cluster import Halfway, local_cluster
from scenarios import duel_score
from support import run, write_pack

from quintain.api.balance import rate
from quintain.errors import QuintainError
from quintain.lab import matchups
from quintain.lab.charts import RATING_CHARTS
from quintain.lab.rating.features import Feature
from quintain.lab.rating.findings import HeadToHead
from quintain.lab.rating.league import standings
from quintain.lab.rating.pairs import RATING_EFFORTS
from quintain.lab.rating.worth import FeatureTrial, fair_prices, fit_prices
from quintain.packs.files import BUNDLED, bundled_names
from quintain.packs.game import load_game
from quintain.report.rating import rating_charts
from quintain.runtime.options import FightOptions
from quintain.work.executors import InProcessExecutor
from quintain.work.progress import Cancelled, reporting

GAME = """
    format = 1
    name = "Brawl"

    [tables.weapons.columns]
    damage = { min = 0 }
    element = { type = "word", options = ["none", "rock", "paper", "scissors"] }
    price = { type = "decimal" }

    [fields]
    weapon = { type = "row", table = "weapons", scope = "held" }
    health = { type = "pool", default = 8, min = 1 }
    shield = { type = "yes/no" }

    [choices.swing]
    options = ["plain", "wild"]

    [measures]
    damage = { counts_hurt = true }

    [points]
    hit = { reads = ["die"], changes = ["damage"] }

    [traits]
    BIG = { text = "It needs both hands." }
    BRUTAL = { takes = "amount", at = "hit", when = "die == 6", do = "damage += amount" }
    LUCKY = { at = "hit", when = "die == 7", do = "damage += 5" }
    WILD = { option = { choice = "swing", name = "wild" } }

    [compare]
    loadouts = ["", "shield"]
    bodies = { usual = "", frail = "health=2" }
    far = 1
    price = "price"
"""
RULES = """
    def legal(me):
        require(not (me.weapon.BIG and me.shield), "That takes both hands.")

    def beats(mine, other):
        return (
            (mine == "rock" and other == "scissors")
            or (mine == "paper" and other == "rock")
            or (mine == "scissors" and other == "paper")
        )

    def one_attack(me, foe):
        swing = choose(me, "swing", ["plain"], usual="plain")
        die = roll("d6")
        if die < (4 if foe.shield else 3):
            return
        damage = me.weapon.damage + (1 if swing == "wild" else 0)
        if beats(me.weapon.element, foe.weapon.element):
            damage *= 2
        at("hit")
        hurt(foe, damage)

    def turn(me):
        if can_reach(me, reach=1, melee=1):
            one_attack(me, pick_foe(me, reach=1, melee=1))
"""
HEADER = "name,damage,element,price,traits\n"
WEAPONS = "Stick,1,none,1,\nClub,2,none,2,LUCKY\nAxe,2,none,8,BRUTAL 2\nMaul,4,none,9,BIG\nFlail,2,none,3,WILD\n"


def brawl(folder, weapons=WEAPONS):
    return write_pack(folder, {"game.toml": GAME, "attack.rules": RULES, "weapons.csv": HEADER + weapons})


def quickly(game, *arguments, **options):
    return rate(game, *arguments, **{"play": "smart", "effort": "quick", "jobs": 1} | options)


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return brawl(tmp_path_factory.mktemp("brawl"))


@pytest.fixture(scope="module")
def rating(pack):
    return rate(pack, play="smart", jobs=1)


@pytest.fixture
def fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QUINTAIN_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def sampled(monkeypatch, fresh_cache):
    """The match-ups that are really fought, as text."""
    pairs, sample = [], matchups._sample_job

    def watched(job):
        pairs.extend(str([one.a[0].texts, one.b[0].texts, one.options.distance]) for one in job[0])
        return sample(job)

    monkeypatch.setattr(matchups, "_sample_job", watched)
    return pairs


def test_scores_are_those_of_exact_duels_in_the_best_loadout(pack, rating):
    maul, stick = rating.weapons["Maul"], rating.weapons["Stick"]
    assert (maul.rank, maul.score, maul.share, maul.loadout) == (1, 0.5, 1, "")
    assert (stick.loadout, stick.margin) == ("shield", 0)
    assert stick.score == pytest.approx(duel_score(load_game(pack), "Stick, shield", "Maul", FightOptions()), abs=1e-6)
    assert stick.mean == pytest.approx(sum(stick.against.values()) / 4, abs=1e-6)


def test_worth_agrees_with_exact_duels(pack, rating):
    def exact(me):
        return 100 * duel_score(load_game(pack), me, "Maul", FightOptions())

    step, big = rating.steps["damage"], rating.traits["BIG"]
    gain = exact("Club, shield, weapon.damage=3") - exact("Club, shield")
    assert step.on["Club"] == pytest.approx(gain, abs=1.5 * step.margin)
    assert step.low <= step.points <= step.high
    assert step.damage == pytest.approx(4 / 6, abs=0.01)
    # Taking it away frees a hand, and adding it costs the shield.
    assert big.on["Maul"] == pytest.approx(50 - exact("Maul, weapon.BIG=no, shield"), abs=1.5 * big.margin)
    assert big.on["Axe"] == pytest.approx(exact("Axe") - exact("Axe, shield"), abs=1.5 * big.margin)


def test_a_trait_that_never_acts_is_unused_and_has_no_price(rating):
    lucky = rating.traits["LUCKY"]
    assert (lucky.status, lucky.points, lucky.tried) == ("unused", None, 5)
    assert "LUCKY" not in rating.price_list.prices


def test_an_option_is_worth_something_only_to_those_who_take_it(pack, rating):
    assert rating.weapons["Flail"].rules_of_thumb[0].startswith("swing=wild")
    assert rating.traits["WILD"].on["Club"] > 5
    assert quickly(pack, play="usual").traits["WILD"].status == "unused"
    best = duel_score(load_game(pack), "Flail, shield", "Maul", FightOptions(), "both")
    assert quickly(pack, play="best").weapons["Flail"].score == pytest.approx(best, abs=1e-6)


def test_the_price_list_adds_up_to_each_distance_from_the_budget(rating):
    prices, budget = rating.price_list.prices, rating.price_list.budget
    assert rating.weapons["Maul"].budget_gap == pytest.approx(4 * prices["damage +1"] + prices["BIG"] - budget)
    assert rating.weapons["Stick"].budget_gap < 0 < rating.weapons["Maul"].budget_gap
    assert max(rating.weapons, key=lambda name: rating.weapons[name].price_gap) == "Axe"
    assert tuple(chart.name for chart in rating_charts(rating)) == RATING_CHARTS


def test_a_stronger_weapon_never_has_a_lower_fair_price():
    assert len(set(fair_prices([(0.1, 9), (0.2, 5), (0.3, 2), (0.5, 1)], [0.1, 0.5]))) == 1
    assert fair_prices([(0.1, 9), (0.5, 0)], [0.1]) is None


def test_a_cycle_is_named_and_so_is_the_body_on_which_it_flips(tmp_path):
    rated = quickly(brawl(tmp_path, "Rock,2,rock,,\nPaper,2,paper,,\nScissors,2,scissors,,\n"))
    (cycle,) = (remark for remark in rated.findings if remark.kind == "cycle")
    assert "".join(cycle.names) in "RockScissorsPaperRockScissors"
    assert cycle.flips == ("frail",)
    assert [(one.rank, one.score) for one in rated.weapons.values()] == [(1, 0.5)] * 3
    assert [one.share for one in rated.weapons.values()] == pytest.approx([1 / 3] * 3, abs=1e-5)


def test_names_order_and_copies_change_nothing(tmp_path, pack, fresh_cache):
    copies = "".join(f"Axe {number},2,none,{number},BRUTAL 2\n" for number in range(10))
    rows = "\n".join(reversed(WEAPONS.replace("Stick", "Twig").splitlines()))
    after, before = quickly(brawl(tmp_path / "more", copies + rows)), quickly(pack)
    for old, new in {"Stick": "Twig", "Axe": "Axe 7", "Maul": "Maul", "Flail": "Flail"}.items():
        for figure in ("rank", "score", "share", "mean", "by_body", "budget_gap"):
            assert getattr(after.weapons[new], figure) == getattr(before.weapons[old], figure)
    assert len(after.weapons["Axe"].same_as) == 10
    assert after.price_list == before.price_list


def test_an_edit_redoes_only_its_own_duels(pack, sampled):
    first = quickly(pack, play="usual")
    sampled.clear()
    assert quickly(pack, play="usual") == first
    assert not sampled
    edited = quickly(pack, play="usual", set="weapons.Axe.BRUTAL=no")
    assert edited.weapons["Axe"].score < first.weapons["Axe"].score
    assert sampled
    assert all("Axe" in pair for pair in sampled)


def test_an_edit_to_the_rules_is_never_answered_from_the_cache(tmp_path):
    before = standings(load_game(brawl(tmp_path)), InProcessExecutor(), "usual")
    write_pack(tmp_path, {"attack.rules": RULES.replace("(4 if", "(6 if")})
    assert standings(load_game(tmp_path), InProcessExecutor(), "usual")["Axe"].score > before["Axe"].score


def test_a_stopped_run_resumes(pack, sampled, monkeypatch):
    def cancel():
        raise Cancelled

    monkeypatch.setattr("quintain.lab.matchups._BATCH_FIGHTS", 20_000)
    with reporting(Halfway(cancel)), pytest.raises(Cancelled):
        standings(load_game(pack), InProcessExecutor(), "usual")
    finished = len(sampled)
    standings(load_game(pack), InProcessExecutor(), "usual")
    screened = sampled[: 9 * 8 * len(load_game(pack).spec.compare.starts)]
    assert 0 < finished < len(screened) == len(set(screened))


def test_duels_too_large_to_solve_are_sampled_and_marked(pack, rating, monkeypatch):
    monkeypatch.setitem(RATING_EFFORTS, "quick", RATING_EFFORTS["quick"]._replace(positions=2))
    rough = quickly(pack)
    assert (rough.method.solved, rough.method.too_large > 0) == (0, True)
    axe = rough.weapons["Axe"]
    assert 0 < abs(axe.score - rating.weapons["Axe"].score) < 2 * axe.margin


def test_two_cores_and_a_cluster_that_loses_a_worker_give_the_local_result(pack, tmp_path, monkeypatch):
    def cold(name, **options):
        monkeypatch.setenv("QUINTAIN_CACHE", str(tmp_path / name))
        return quickly(pack, **options)

    local = cold("local")
    assert cold("cores", jobs=2) == local
    with local_cluster(tmp_path) as cluster, reporting(killer := Halfway(cluster.workers[0].kill)):
        assert cold("cluster", cluster=cluster.address) == local
    assert killer.acted


def test_a_roster_rates_whole_builds(pack, tmp_path):
    (tmp_path / "builds.txt").write_text("Ann: Maul\n\nBo: Stick, health=60\nMaul\n")
    builds = quickly(pack, roster=tmp_path / "builds.txt").weapons
    assert list(builds) == ["Bo", "Ann", "Maul"]
    assert builds["Ann"].same_as == ("Maul",)


def test_a_character_leaves_out_what_it_cannot_use(pack):
    mine = quickly(pack, for_="Mira: Stick, shield")
    assert next(iter(mine.weapons)) == "Flail"
    assert mine.warnings == ("Maul is left out. That takes both hands.",)
    with pytest.raises(QuintainError, match="Maul cannot be rated"):
        quickly(pack, "maul", for_="shield")


def test_the_command_prints_ranks_and_explains_one(pack, capsys):
    words = ("--play", "smart", "--effort", "quick", "--jobs", 1)
    data = json.loads(run(capsys, "rate", pack, *words, "--format", "json").out)
    assert (data["weapons"]["Maul"]["rank"], data["weapons"]["Maul"]["dominated_by"]) == (1, [])
    assert "Club" in data["weapons"]["Stick"]["dominated_by"]
    assert "unused" in run(capsys, "rate", pack, *words).out
    assert "Stick: rank 5 of 5" in run(capsys, "rate", pack, "stick", *words).out


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["Mual"], 'Did you mean "Maul"?'),
        (["--play", "smrat"], 'Did you mean "smart"?'),
        (["--effort", "quik"], 'Did you mean "quick"?'),
        (["--for", "sheild"], 'Did you mean "shield"?'),
        (["--roster", "missing.txt"], "cannot be read"),
    ],
)
def test_mistakes_are_refused(pack, capsys, words, said):
    ran = run(capsys, "rate", pack, "--jobs", 1, *words)
    assert (ran.status, ran.out) == (2, "")
    assert said in ran.err


# For each game: an entrant and how to make it too strong; another, and the cell that makes a copy of it worse.
PLANTED = {
    "delvers-deep": ("Handaxe", "weight=Medium,REND=5,PARRY=yes", "Mace", {"traits": ""}),
    "shattered-wilds": ("Mace", "bonus=20", "Longsword", {"bonus": "5"}),
    "laurels-and-loot": ("Club", "die=d12", "Shortsword", {"die": "d4"}),
    "d20-srd": ("Club", "damage=5d6", "Longsword", {"damage": "1d4"}),
}


def small_variant(folder, game, copies):
    """Two of the game's entrants and some copies of the second, with the fault planted in the first."""
    head = f'format = 1\nextends = "{game}"\n'
    if game not in PLANTED:
        entrants = {"Thrown": "thrown_form=17"}
        entrants |= {name: f"single_form={3 if worse else 7}" for name, worse in copies.items()}
        table = "".join(f'"{name}" = "{text}"\n' for name, text in entrants.items())
        return write_pack(folder, {"game.toml": f"{head}[compare.entrants]\n{table}"}), "Thrown", "Single"
    strong, fault, copied, worsening = PLANTED[game]
    rows = {
        row["name"]: row for row in csv.DictReader(io.StringIO((BUNDLED / game / "weapons.csv").read_text("utf-8")))
    }
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[copied]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows[copied] | {"name": name} | (worsening if worse else {}) for name, worse in copies.items())
    named_by_the_pack = ("Shortblade", "Shortsword", "Shield Bash", "Unarmed")
    gone = [f"weapons.{name}" for name in rows if name not in (strong, copied, *named_by_the_pack)]
    sets = "".join('"weapons.{}.{}" = "{}"\n'.format(strong, *cell.split("=")) for cell in fault.split(","))
    files = {"game.toml": f"{head}remove = {json.dumps(gone)}\n[set]\n{sets}", "weapons.csv": text.getvalue()}
    return write_pack(folder, files), strong, copied


@pytest.mark.parametrize("game", bundled_names())
def test_planted_faults_are_found_in_every_game(game, tmp_path, monkeypatch):
    monkeypatch.setitem(RATING_EFFORTS, "quick", RATING_EFFORTS["quick"]._replace(solved_pairs=1, trial_fights=100))
    folder, strong, copied = small_variant(tmp_path / "one", game, {"Worse": True})
    rated = quickly(folder, play="usual").weapons
    assert (rated[strong].rank, rated[strong].share) == (1, 1)
    assert copied in rated["Worse"].dominated_by
    assert "Worse" not in rated[copied].dominated_by
    folder, *_ = small_variant(tmp_path / "ten", game, {"Worse": True} | {f"Copy {n}": False for n in range(10)})
    crowded = standings(load_game(folder), InProcessExecutor(), "usual")
    assert {name: crowded[name].score for name in rated} == {name: one.score for name, one in rated.items()}
    assert crowded["Copy 3"] == crowded[copied]


def test_what_helps_in_its_trials_has_no_negative_price_even_if_only_weak_weapons_have_it():
    lucky = Feature("LUCKY", "trait", "")
    trial = FeatureTrial(lucky, None, SimpleNamespace(score=0.5), SimpleNamespace(score=0.51))
    trial = SimpleNamespace(**trial._asdict(), points=trial.points, mattered=True)
    prices, _ = fit_prices([{lucky: True}, {}] * 5, [0.2, 0.5] * 5, [trial])
    assert prices.prices == {"LUCKY": 0}


@pytest.mark.parametrize(("score", "expected"), [(0.45, ["Rival"]), (0.37, [])])
def test_nothing_is_dominated_in_duels_by_what_scores_less(score, expected):
    entries = [SimpleNamespace(name=name, place=place) for place, name in enumerate(["Maul", "Rival", "Stick"])]
    table = np.array([[[0.5, 0.5, 0.6], [0.5, 0.5, 0.99], [0.4, 0.01, 0.5]]])
    league = SimpleNamespace(
        complete=lambda: None,
        entries=entries,
        score=lambda entry: (0.4, score, 0.1)[entry.place],
        best=lambda entry: entry.place,
        table=table,
        variances=np.full_like(table, 0.001),
        errors=[0.005] * 3,
    )
    assert HeadToHead(league, {}).dominators["Maul"] == expected
