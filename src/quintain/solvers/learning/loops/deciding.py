"""Answers one choice of a kernel: scores the open options, and takes the best, or one by chance while learning."""

from math import exp

from quintain.runtime.native.asking import DECISIONS, FIGHT, NO_OTHER, NOISE, OPERANDS, OTHER, SITE
from quintain.runtime.native.primitives import Int64s
from quintain.runtime.native.vectors import dot, gated, scaled, set_vector, vector_at, zeros
from quintain.solvers.learning.loops import tables as t

_RESERVE = 4  # of the tape's room, one part in this many is kept for the decision in hand
_USUAL_BONUS = 1.0
_WARM_UP_USUAL = 0.6
_MODULUS, _MULTIPLIER = 2**31 - 1, 48271  # Park and Miller's generator


def _random(work: Int64s, cell: int) -> float:
    work[cell] = (work[cell] % (_MODULUS - 1) + 1) * _MULTIPLIER % _MODULUS
    return work[cell] / _MODULUS


def _list_options(sites: t.Sites, tape: t.Tape, work: Int64s, operands: int, site: int) -> int:
    """Writes the open options and their outputs on the tape, and gives the place after the last."""
    stop, first, last = tape.counts[t.OPTIONS], sites.first_option[site], sites.first_option[site + 1]
    if sites.forms[site] != t.SPAN:
        for at in range(first, last):
            tape.option_values[stop], tape.option_rows[stop] = sites.values[at], sites.outputs[at]
            stop += work[operands + 2 + at - first] != 0
        return stop
    usual, low, high = work[operands + 1], work[operands + 2], work[operands + 3]
    count, has_usual = min(high - low + 1, t.MOST_NUMBERS), False
    for step in range(count + 1):
        value = low + step * (high - low) // max(1, count - 1) if step < count else usual
        is_open = step < count or not has_usual
        for at in range(first, last):
            is_open = is_open and not (value == sites.values[at] and work[operands + 4 + at - first] != 0)
        has_usual = has_usual or value == usual
        is_counted = count > high - low and sites.lowest <= low and high <= sites.highest
        tape.option_values[stop], tape.option_rows[stop] = value, value - sites.lowest if is_counted else step
        stop += is_open
    return stop


def _distance(party: t.Party, work: Int64s, one: int, other: int) -> int:
    if party.fallen == t.NO_ROW:
        return 0
    back, other_back = work[party.back + one], work[party.back + other]
    return abs(back - other_back) if party.sides[one] == party.sides[other] else back + other_back


def _nearest_foe(party: t.Party, work: Int64s, me: int) -> int:
    found = me
    for seat in range(party.size):
        is_nearer = found == me or _distance(party, work, me, seat) < _distance(party, work, me, found)
        if is_nearer and party.sides[seat] != party.sides[me] and work[party.fallen + seat] == 0:
            found = seat
    return found


def _sum_up(party: t.Party, tape: t.Tape, work: Int64s, me: int) -> None:
    slots, other, side = party.slots, work[party.slots + OTHER], party.sides[me]
    if other == NO_OTHER:
        other = _nearest_foe(party, work, me)
    tape.owners[t.CHOOSERS], tape.owners[t.OTHERS] = me, other
    tape.owners[t.OWN_SIDES], tape.owners[t.OTHER_SIDES] = side, 1 - side
    if party.fallen == t.NO_ROW:
        return
    work[slots + t.OTHER_KIND], work[slots + t.OTHER_DISTANCE] = party.kinds[other], _distance(party, work, me, other)
    for cell in range(slots + t.SIDE_STANDING, slots + t.KIND_HEALTH + t.MOST_KINDS):
        work[cell] = 0
    for seat in range(party.size):
        stands, kind = int(work[party.fallen + seat] == 0), party.kinds[seat] % t.MOST_KINDS
        work[slots + t.SIDE_STANDING + party.sides[seat]] += stands
        work[slots + t.SIDE_HEALTH + party.sides[seat]] += stands * work[party.health + seat]
        work[slots + t.KIND_STANDING + kind] += stands
        work[slots + t.KIND_HEALTH + kind] += stands * work[party.health + seat]


def _turn_to(party: t.Party, tape: t.Tape, work: Int64s, candidate: int) -> None:
    slots, me = party.slots, tape.owners[t.CHOOSERS]
    tape.owners[t.CANDIDATES] = candidate
    work[slots + t.CANDIDATE_KIND] = party.kinds[candidate]
    work[slots + t.CANDIDATE_DISTANCE] = _distance(party, work, me, candidate)
    work[slots + t.IS_USUAL], work[slots + t.IS_SELF] = candidate == work[slots + OPERANDS + 1], candidate == me


def _widen(nets: t.Nets, tape: t.Tape, work: Int64s, first: int, stop: int) -> None:
    for at in range(first, stop):
        value = work[nets.cells[at] + tape.owners[nets.owners[at]]]
        nets.lows[at], nets.highs[at] = min(nets.lows[at], value), max(nets.highs[at], value)


def _add_layer(nets: t.Nets, tape: t.Tape, work: Int64s, first: int, stop: int, base: int) -> int:
    """Sums the rows that these inputs pick, on top of another layer if one is given."""
    layer, picks = tape.counts[t.LAYERS], tape.counts[t.PICKS]
    total = zeros() if base == t.NO_ROW else vector_at(tape.layers, base)
    for at in range(first, stop):
        low, high = nets.lows[at], nets.highs[at]
        value = min(max(work[nets.cells[at] + tape.owners[nets.owners[at]]], low), high)
        share = (float(value) - float(low) + 0.5) / (float(high) - float(low) + 1)
        row = nets.rows[at] + min(int(share * nets.buckets[at]), nets.buckets[at] - 1)
        total = total + vector_at(nets.weights, row)
        tape.picked_rows[picks], tape.picked_scales[picks] = row, 1.0
        picks += 1
        if nets.ramps[at] != t.NO_ROW:
            total = total + scaled(vector_at(nets.weights, nets.ramps[at]), 4 * share - 2)
            tape.picked_rows[picks], tape.picked_scales[picks] = nets.ramps[at], 4 * share - 2
            picks += 1
    set_vector(tape.layers, layer, total)
    tape.counts[t.LAYERS], tape.counts[t.PICKS], tape.first_pick[layer + 1] = layer + 1, picks, picks
    return layer


def output_of(nets: t.Nets, tape: t.Tape, layer: int, row: int) -> float:
    hidden = vector_at(tape.layers, layer)
    return dot(gated(hidden, hidden), vector_at(nets.weights, row))


def _score(party: t.Party, nets: t.Nets, tape: t.Tape, work: Int64s, entry: int, by_seat: bool, stop: int) -> int:
    """Writes each option's score in place of its chance, and gives the place of the best."""
    output, best, usual = nets.first_output[entry], tape.counts[t.OPTIONS], work[party.slots + OPERANDS + 1]
    own = _add_layer(nets, tape, work, nets.first_input[entry], nets.first_candidate[entry], t.NO_ROW)
    for at in range(tape.counts[t.OPTIONS], stop):
        layer = own
        if by_seat:
            _turn_to(party, tape, work, tape.option_values[at])
            layer = _add_layer(nets, tape, work, nets.first_candidate[entry], nets.first_input[entry + 1], own)
        tape.option_layers[at], tape.option_rows[at] = layer, output + 2 + tape.option_rows[at]
        tape.chances[at] = output_of(nets, tape, layer, tape.option_rows[at])
        if tape.option_values[at] == usual:
            tape.chances[at] += _USUAL_BONUS + output_of(nets, tape, own, output + 1)
        if tape.chances[at] > tape.chances[best]:
            best = at
    return best


def _drawn(tape: t.Tape, stop: int, best: int, random: float) -> int:
    """Turns the scores into chances, and draws an option by them."""
    first, top, total = tape.counts[t.OPTIONS], tape.chances[best], 0.0
    for at in range(first, stop):
        tape.chances[at] = exp(max(-30.0, tape.chances[at] - top))
        total += tape.chances[at]
    taken = best
    for at in range(first, stop):
        tape.chances[at] /= total
        if 0 <= random < tape.chances[at]:
            taken = at
        random -= tape.chances[at]
    return taken


def _record(party: t.Party, sites: t.Sites, tape: t.Tape, work: Int64s, option: int) -> None:
    """After its head come the choice's operands and, if it is among fighters, each one's health and distance."""
    slots, at, site = party.slots, tape.counts[t.RECORDED], work[party.slots + SITE]
    operands, seats = sites.operands[site], party.size * (sites.forms[site] == t.FIGHTERS)
    length = t.RECORD_HEAD + operands + 2 * seats
    if at + length > tape.most_recorded:
        return
    tape.records[at + t.ITS_FIGHT], tape.records[at + t.ITS_SITE] = work[slots + FIGHT], site
    tape.records[at + t.ITS_OPTION], tape.records[at + t.ITS_LENGTH] = option, length
    for place in range(operands):
        tape.records[at + t.RECORD_HEAD + place] = work[slots + OPERANDS + place]
    for seat in range(seats):
        cell = at + t.RECORD_HEAD + operands + seat
        tape.records[cell] = work[party.health + seat]
        tape.records[cell + seats] = _distance(party, work, work[slots + OPERANDS], seat)
    tape.counts[t.RECORDED] = at + length


def decide(party: t.Party, sites: t.Sites, nets: t.Nets, optimiser: t.Optimiser, tape: t.Tape, work: Int64s) -> int:
    slots, counts, mode = party.slots, tape.counts, tape.counts[t.MODE]
    site, decision = work[slots + SITE], work[slots + DECISIONS]
    me, usual = work[slots + OPERANDS], work[slots + OPERANDS + 1]
    entry, by_seat = party.kinds[me] * sites.size + site, sites.forms[site] == t.FIGHTERS
    if nets.first_output[entry] == t.NO_ROW or not counts[t.A_PLAYS + party.sides[me]]:
        return usual
    if decision == 0:
        counts[t.PICKS], counts[t.LAYERS], counts[t.OPTIONS] = 0, 0, 0
    picks, layers, first = counts[t.PICKS], counts[t.LAYERS], counts[t.OPTIONS]
    stop, usual_at = _list_options(sites, tape, work, slots + OPERANDS, site), first
    if stop - first < 2:
        return usual
    for at in range(first, stop):
        usual_at = at if tape.option_values[at] == usual else usual_at
    counts[t.SCORED] += 1 + by_seat * (stop - first) // 2
    work[slots + t.USUAL_OUTPUT] = tape.option_rows[usual_at]
    _sum_up(party, tape, work, me)
    if mode == t.WARM_UP:
        _widen(nets, tape, work, nets.first_input[entry], nets.first_candidate[entry])
        for at in range(first, stop if by_seat else first):
            _turn_to(party, tape, work, tape.option_values[at])
            _widen(nets, tape, work, nets.first_candidate[entry], nets.first_input[entry + 1])
        is_usual = _random(work, slots + NOISE) < _WARM_UP_USUAL
        return usual if is_usual else tape.option_values[first + int(_random(work, slots + NOISE) * (stop - first))]
    taken = _score(party, nets, tape, work, entry, by_seat, stop)
    if mode == t.RECORD:
        _record(party, sites, tape, work, tape.option_values[taken])
    if mode == t.TRAIN and max(picks, layers, first) < tape.room - tape.room // _RESERVE:
        taken = _drawn(tape, stop, taken, _random(work, slots + NOISE))
        tape.first_layer[decision], tape.first_option[decision] = layers, first
        tape.first_layer[decision + 1], tape.first_option[decision + 1] = counts[t.LAYERS], stop
        tape.first_output[decision], tape.sides[decision] = nets.first_output[entry], party.sides[me]
        tape.taken[decision], tape.usual[decision] = taken, usual_at
        tape.values[decision] = 1 / (1 + exp(min(30.0, -output_of(nets, tape, layers, nets.first_output[entry]))))
        work[slots + DECISIONS], counts[t.OPTIONS] = decision + 1, stop
    else:
        counts[t.PICKS], counts[t.LAYERS] = picks, layers
    return tape.option_values[taken]
