"""Each fast way to the odds, against throwing every possible sequence of faces."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product
from operator import mul

import pytest
from hypothesis import HealthCheck, assume, given, reject, settings
from hypothesis import strategies as st

from quintain.errors import QuintainError
from quintain.rolls import distribution as convolution
from quintain.rolls.distribution import Distribution
from quintain.rolls.notation import parse_dice
from quintain.rolls.odds import dice_odds, highest, sorted_faces, totals
from quintain.rolls.options import RollOptions, to_depth
from quintain.rolls.throwing import throw
from quintain.rolls.tree import standing_alone

seeded = settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))

matches = st.builds("{}{}".format, st.sampled_from(["", "<", "<=", ">", ">="]), st.integers(1, 3))
keeps = st.builds("{}{}".format, st.sampled_from(["kh", "kl", "dh", "dl"]), st.integers(0, 3))
clamps = st.builds("{}{}".format, st.sampled_from(["min", "max"]), st.integers(0, 4))
explosions = st.builds("{}{}".format, st.sampled_from(["!", "!!"]), st.just("") | matches)
modifiers = keeps | keeps | clamps | matches.map("ro{}".format) | explosions | explosions
pools = st.builds(
    "{}d{}{}{}".format,
    st.sampled_from([2, 3, 1, 4, 0]),
    st.sampled_from([3, 2, 4, "F", 1, "{1,1,3}", "{2,-1,0,2}", "{0,1,9000}"]),
    st.lists(modifiers, max_size=4).map("".join),
    st.just("") | st.builds("cs{}{}{}".format, matches, st.just("") | matches.map("df{}".format), st.just("") | keeps),
)
expressions = st.recursive(
    st.sampled_from(["d2", "d3", "2d2kh", "dF", "d2!", "2", "3", "d2!!", "d{0,2,2}", "2d2cs2df1"]),
    lambda parts: (
        st.builds("{}{}{}".format, parts, st.sampled_from("+-*"), parts)
        | st.builds("-({})".format, parts)
        | st.builds("{}({}/d3+{}/2)".format, st.sampled_from(["floor", "ceil"]), parts, parts)
        | st.builds("{}({}, {})".format, st.sampled_from(["max", "min"]), parts, parts)
        | st.builds("(({}){}({}))".format, parts, st.sampled_from(["<", "<=", "=", ">=", ">"]), parts)
    ),
    max_leaves=3,
)
members = st.sampled_from(["d2", "d3", "d2+1", "2", "dF", "d{1,1,4}", "d2*5000", "d3/2", "(d3)>=(d2/2+1)"])
groups = st.builds(
    "floor({{{}}}{})".format,
    (st.lists(members, min_size=2, max_size=5) | st.builds(mul, st.tuples(members), st.integers(2, 5))).map(",".join),
    st.lists(keeps, max_size=2).map("".join),
)
seldom = st.sampled_from([0, 0, 0, 1, 2, 3])
handlings = st.just(RollOptions()) | st.builds(
    RollOptions, st.sampled_from([1, 1, 2, 0]), st.integers(0, 3), st.integers(-1, 2), *[seldom] * 6
)


class OutOfFaces(Exception):
    pass


def every_throw(expression, handling, most=1500):
    """Each possible throw with its chance, found by extending a script of faces whenever it runs out."""
    scripts, throws = [((), Fraction(1))], []
    while scripts:
        if len(throws) > most:
            reject()
        script, chance = scripts.pop()
        faces = list(script)

        def face(sides, faces=faces):
            if not faces:
                raise OutOfFaces(sides)
            return faces.pop(0)

        try:
            throws.append((throw(expression, handling, face), chance))
        except OutOfFaces as stop:
            sides = stop.args[0]
            scripts += [((*script, shown), chance / sides) for shown in range(1, sides + 1)]
    return throws


def chances_of(throws, read):
    chances = Counter()
    for thrown, chance in throws:
        chances[read(thrown)] += chance
    return chances


def parsed(text, depth):
    try:
        return to_depth(parse_dice(text), depth)
    except QuintainError:
        reject()


@seeded
@given(pools, handlings, st.integers(0, 2))
def test_a_pool_s_odds_are_those_of_its_throws(text, handling, depth):
    pool = parsed(text, depth)
    throws = every_throw(pool, handling)
    assert totals(pool, handling).chances == chances_of(throws, lambda thrown: thrown.total)
    if "cs" in text and (handling.best or handling.worst or re.search("cs.*[kd][hl]", text)):
        with pytest.raises(QuintainError, match="keeps successes, not faces"):
            sorted_faces(pool, handling)
        return
    hands = sorted_faces(pool, handling)
    total = sum(hands.values())
    assert {hand: Fraction(weight, total) for hand, weight in hands.items()} == chances_of(throws, lambda t: t.kept)


@settings(seeded, max_examples=80)
@given(expressions, handlings)
def test_an_expression_s_odds_are_those_of_its_throws(text, handling):
    expression = parsed(text, depth=1)
    assume("/" not in text or (handling.times and not handling.count))
    throws = every_throw(expression, handling, most=500)
    assert totals(expression, handling).chances == chances_of(throws, lambda thrown: thrown.total)


@settings(seeded, max_examples=200)
@given(groups, st.sampled_from([RollOptions()] * 4 + [RollOptions(times=0), RollOptions(least=2)]))
def test_a_group_s_odds_are_those_of_its_throws(text, handling):
    group = parsed(text, depth=1)
    assert totals(group, handling).chances == chances_of(every_throw(group, handling), lambda thrown: thrown.total)


@pytest.mark.parametrize("keep", ["dl", "dh", "dl2", "kh2", "kl2", "dh1dl1", "dh2kh1", "kl3dl1"])
def test_unlike_totals_are_kept_as_by_sorting_them(keep):
    sides = [2, 3, 3, 4, 2, 5]
    places = {"dl": (1, 6), "dh": (0, 5), "dl2": (2, 6), "kh2": (4, 6), "kl2": (0, 2)}
    places |= {"dh1dl1": (1, 5), "dh2kh1": (3, 4), "kl3dl1": (1, 3)}
    slow = Counter(sum(sorted(faces)[slice(*places[keep])]) for faces in product(*(range(1, n + 1) for n in sides)))
    assert totals(parse_dice(f"{{{','.join(f'd{n}' for n in sides)}}}{keep}")).weights == slow


@pytest.mark.parametrize("depth", [0, 1, 2])
@pytest.mark.parametrize(
    "text", ["2d3!", "2d{1,3,3}!", "(d3!)>(d3!)", "3d3kh2!", "2d3ro3!", "d3!-d3!", "2d3max2!", "2d3!dl1"]
)
def test_the_cut_off_is_the_chance_of_a_highest_face_that_did_not_explode(text, depth):
    def was_cut(thrown):
        # A die that was dropped before it could explode is no loss.
        unspent = {"3", "3→3", "(3)"} if text.endswith("dl1") else {"3", "3→3"}
        return bool(unspent & set(thrown.shown.split(", ")))

    cut = chances_of(every_throw(parsed(text, depth), RollOptions()), was_cut)[True]
    assert dice_odds(text, depth).cut_off == cut
    assert dice_odds(text, depth, approximate=True).cut_off == pytest.approx(float(cut), abs=1e-12)


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_compounding_dice_are_cut_off_when_a_die_s_last_face_is_its_highest(depth):
    throws = every_throw(parsed("3d3!!kh2", depth), RollOptions())
    cut = chances_of(throws, lambda thrown: bool(re.search("3(?!!)", thrown.shown)))[True]
    assert dice_odds("3d3!!kh2", depth).cut_off == cut


@seeded
@given(pools | expressions | groups)
def test_the_highest_total_is_that_of_the_odds_without_explosions(text):
    assert highest(parsed(text, depth=5)) == totals(parsed(text, depth=0)).highest


@seeded
@given(pools | expressions | groups)
def test_tidy_notation_reads_back_as_the_same_tree(text):
    expression = parsed(text, depth=5)
    assert parse_dice(str(expression)) == parse_dice(standing_alone(expression)) == expression


@seeded
@given(st.integers(1, 40), st.integers(2, 12), st.lists(keeps, max_size=2), st.sampled_from(["", "cs>1", "+9d8", "/2"]))
def test_approximate_odds_are_near_the_exact_ones(dice, sides, keeping, ending):
    text = f"{dice}d{sides}{''.join(keeping)}{ending}"
    exact, rough = dice_odds(text), dice_odds(text, approximate=True)
    assert rough.distribution.keys() <= exact.distribution.keys()
    assert max(abs(chance - rough.distribution.get(value, 0)) for value, chance in exact.distribution.items()) < 1e-13
    assert (rough.mean, rough.spread) == pytest.approx((float(exact.mean), exact.spread), abs=1e-8)


weights = st.dictionaries(st.integers(-12, 12), st.integers(1, 10**30), min_size=1, max_size=25)
dense = st.lists(st.integers(1, 10**30), min_size=15, max_size=25).map(lambda row: dict(enumerate(row, -3)))


@settings(seeded, max_examples=100)
@given(weights | dense, weights | dense, st.sampled_from([0, convolution.HUGE_BYTES]))
def test_every_way_to_convolve_agrees_with_going_through_the_pairs(first, second, huge):
    slow = Counter()
    for left, right in product(first, second):
        slow[left - right] += first[left] * second[right]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(convolution, "HUGE_BYTES", huge)
        difference = Distribution(first) - Distribution(second)
    assert list(difference.weights.items()) == sorted(slow.items())
