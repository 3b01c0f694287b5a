"""Learns from a fight that has ended: generalised advantages, their gradients, and Adam's steps."""

from math import exp, log, sqrt

from quintain.runtime.native.asking import DECISIONS, RESULT
from quintain.runtime.native.primitives import Int64s
from quintain.runtime.native.vectors import gated, over_root, scaled, set_vector, vector_at, zeros
from quintain.solvers.learning.loops import tables as t

_BETA_1, _BETA_2 = 0.9, 0.99
_LAMBDA = 0.7
_FORGETTING, _LEAST_VARIANCE = 0.001, 1e-4


def _reward(party: t.Party, tape: t.Tape, work: Int64s) -> float:
    """Side A's score, mixed with its margin of health: without that, a hard fight gives no sign of what is better."""
    margin = 0.5
    for side in range(2):
        left, full = 0, 0
        for seat in range(party.size):
            if party.sides[seat] == side:
                way = work[party.fallen_at_end + seat] if party.fallen_at_end != t.NO_ROW else 0
                is_out = way != 0 and way != party.absent
                left += 0 if is_out else max(0, min(work[party.endurance + seat], party.full[seat]))
                full += party.full[seat]
        margin += (0.5 - side) * left / max(1, full)
    result, weight = work[party.slots + RESULT], tape.settings[t.MARGIN]
    return (1 - weight) * (0.5 if result == 2 else 1.0 - result) + weight * margin


def _touch(optimiser: t.Optimiser, tape: t.Tape, row: int) -> None:
    if not optimiser.is_touched[row]:
        optimiser.is_touched[row], optimiser.touched[tape.counts[t.TOUCHED]] = 1, row
        tape.counts[t.TOUCHED] += 1


def _through_output(nets: t.Nets, optimiser: t.Optimiser, tape: t.Tape, layer: int, row: int, slope: float) -> None:
    """Adds to an output row's gradient, and leaves that of the hidden layer in the tape's spare layer."""
    hidden = vector_at(tape.layers, layer)
    _touch(optimiser, tape, row)
    set_vector(optimiser.gradients, row, vector_at(optimiser.gradients, row) + scaled(gated(hidden, hidden), slope))
    onward = gated(scaled(vector_at(nets.weights, row), slope), hidden)
    set_vector(tape.layers, tape.room, vector_at(tape.layers, tape.room) + onward)
    set_vector(tape.layers, tape.room + 1, onward)


def _into_picks(optimiser: t.Optimiser, tape: t.Tape, layer: int, spare: int) -> None:
    gradient = vector_at(tape.layers, spare)
    for pick in range(tape.first_pick[layer], tape.first_pick[layer + 1]):
        row = tape.picked_rows[pick]
        _touch(optimiser, tape, row)
        step = scaled(gradient, tape.picked_scales[pick])
        set_vector(optimiser.gradients, row, vector_at(optimiser.gradients, row) + step)


def _add_gradients(nets: t.Nets, optimiser: t.Optimiser, tape: t.Tape, decision: int, advantage: float) -> None:
    """Toward the option taken if it did better than expected, toward the usual one, and toward keeping some doubt."""
    own, output = tape.first_layer[decision], tape.first_output[decision]
    first, stop = tape.first_option[decision], tape.first_option[decision + 1]
    optimiser.variances[output] += _FORGETTING * (advantage * advantage - optimiser.variances[output])
    scale, entropy = 1 / sqrt(optimiser.variances[output] + _LEAST_VARIANCE), 0.0
    for at in range(first, stop):
        entropy -= tape.chances[at] * log(tape.chances[at])
    set_vector(tape.layers, tape.room, zeros())
    _through_output(nets, optimiser, tape, own, output, advantage * scale)
    for at in range(first, stop):
        chance, is_usual = tape.chances[at], at == tape.usual[decision]
        slope = advantage * scale * ((at == tape.taken[decision]) - chance)
        slope += tape.settings[t.PULL] * (is_usual - chance)
        slope -= tape.settings[t.ENTROPY] * chance * (log(chance) + entropy)
        slope += tape.settings[t.SPREAD] * (1 / (stop - first) - chance)
        _through_output(nets, optimiser, tape, tape.option_layers[at], tape.option_rows[at], slope)
        if tape.option_layers[at] != own:
            _into_picks(optimiser, tape, tape.option_layers[at], tape.room + 1)
        if is_usual:
            _through_output(nets, optimiser, tape, own, output + 1, slope)
    _into_picks(optimiser, tape, own, tape.room)


def _step(nets: t.Nets, optimiser: t.Optimiser, tape: t.Tape) -> None:
    for at in range(tape.counts[t.TOUCHED]):
        row = optimiser.touched[at]
        optimiser.steps[row] += 1
        steps, gradient = optimiser.steps[row], vector_at(optimiser.gradients, row)
        mean = scaled(vector_at(optimiser.means, row), _BETA_1) + scaled(gradient, 1 - _BETA_1)
        square = scaled(vector_at(optimiser.squares, row), _BETA_2) + scaled(gradient * gradient, 1 - _BETA_2)
        rate = tape.settings[t.RATE] * sqrt(1 - exp(steps * log(_BETA_2))) / (1 - exp(steps * log(_BETA_1)))
        set_vector(nets.weights, row, vector_at(nets.weights, row) + scaled(over_root(mean, square), rate))
        set_vector(optimiser.means, row, mean)
        set_vector(optimiser.squares, row, square)
        set_vector(optimiser.gradients, row, zeros())
        optimiser.is_touched[row] = 0
    tape.counts[t.TOUCHED], tape.counts[t.PENDING] = 0, 0


def learn_from_fight(
    party: t.Party, sites: t.Sites, nets: t.Nets, optimiser: t.Optimiser, tape: t.Tape, work: Int64s
) -> int:
    decisions = work[party.slots + DECISIONS]
    if decisions == 0:
        return 0
    expected = _reward(party, tape, work)  # for side A, from here on
    for decision in range(decisions - 1, -1, -1):
        value = 1 - tape.values[decision] if tape.sides[decision] else tape.values[decision]
        _add_gradients(nets, optimiser, tape, decision, (expected - value) * (1 - 2 * tape.sides[decision]))
        expected = _LAMBDA * expected + (1 - _LAMBDA) * value
    tape.counts[t.PENDING] += decisions
    if tape.counts[t.PENDING] >= tape.settings[t.BATCH]:
        _step(nets, optimiser, tape)
    return 0
