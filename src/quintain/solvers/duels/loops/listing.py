"""Lists positions, on as many threads as share the table.

A position is a question, which is a stop of the program with its operands, and the registers that are live there. It
is known by its place among the `words`: at that place is its question, then its node, and then its packed registers.
The position that each answer leads to stands before that place, the first one nearest.
"""

from typing import NamedTuple

from quintain.runtime.native.primitives import (
    Bytes,
    Floats,
    Int32s,
    Int64s,
    call_address,
    compare_and_swap,
    load_acquire,
    prefetch,
)
from quintain.solvers.duels.loops.hashing import HASH_SEED, LOW_HALF, fingerprint, hashed, home_slot, next_slot

NODE_WORD, KEY_WORD = 1, 2
# Until a position has a node, that word counts the rolls in a `while`, one after another, that first led to it. A loop
# that passes this count is taken to have no end. Nodes are held from this number up.
FIRST_NODE = 10_001

# What a question is. A forced one, which is a message or a choice with one option, makes no position.
ROLL, CHOICE, HURT, HEAL, ROUND, END, FORCED = range(7)

# A worker's counts.
WAITING, LATER, BLOCKED, WANTED, FREE_WORD, LAST_WORD, FOUND, STEPS, FAULTY, FAULTY_ANSWER, ENDLESS, COUNTS = range(12)
MOST_BLOCKED = MOST_WANTED = 256

BATCH = 32
_SOURCE, _EDGE, _QUESTION, _KEY, _SIZE, _MARK, ENTRY_WIDTH = range(7)

_UNKNOWN, _FAULT = -1, -2
_LEAST_BYTE, _BYTE_VALUES = -8, 128


class StopTable(NamedTuple):
    """The program's machine code, its memory's layout, and for each stop what it reads and sets."""

    address: int
    steps_at: int
    operands_at: int
    entries: Int32s
    targets: Int32s
    operand_counts: Int32s
    is_in_loop: Int32s
    first_live: Int32s
    live: Int32s


class QuestionTable(NamedTuple):
    """The questions that have been answered. `side`, `amount` and `health` are those of the node that one makes."""

    size: int
    slots: Int64s
    stops: Int32s
    first_operand: Int32s
    operands: Int64s
    first_answer: Int32s
    answers: Int64s
    chances: Floats
    kinds: Int32s
    sides: Int32s
    amounts: Int32s
    healths: Int32s


class PositionTable(NamedTuple):
    size: int
    slots: Int64s
    words: Int32s
    bytes: Bytes  # the same memory as `words`


class ListingWorker(NamedTuple):
    """One thread's memory. It writes new positions from the word `FREE_WORD` up to `LAST_WORD`."""

    address: int  # of `memory`
    memory: Int64s
    saved: Int64s
    batch: Int64s  # edges that have been followed, and are yet to be looked up
    keys: Int32s  # theirs
    key_bytes: Bytes
    counts: Int64s
    waiting: Int32s
    later: Int32s  # the positions that start a round
    blocked: Int32s  # those that lead to a question with no answers yet, or found no room
    wanted: Int64s  # such questions: each a fingerprint, a stop and its operands
    wanted_width: int


def question_fingerprint(stop: int, operands: Int64s, first: int, count: int) -> int:
    so_far = hashed(HASH_SEED, stop)
    for at in range(first, first + count):
        so_far = hashed(so_far, operands[at])
    return fingerprint(so_far)


def _find_question(stops: StopTable, questions: QuestionTable, worker: ListingWorker, stop: int) -> int:
    """The question that the program has just asked. One that is not known is added to those wanted."""
    memory, first, count = worker.memory, stops.operands_at, stops.operand_counts[stop]
    mark = question_fingerprint(stop, memory, first, count)
    slot = home_slot(mark, questions.size)
    while questions.slots[slot]:
        question = (questions.slots[slot] & LOW_HALF) - 1
        if questions.slots[slot] >> 32 == mark and questions.stops[question] == stop:
            known, same = questions.first_operand[question], 0
            while same < count and questions.operands[known + same] == memory[first + same]:
                same += 1
            if same == count:
                return question
        slot = next_slot(slot, questions.size)
    end = worker.counts[WANTED] * worker.wanted_width
    for at in range(0, end, worker.wanted_width):
        if worker.wanted[at] == mark:
            return _UNKNOWN
    if worker.counts[WANTED] < MOST_WANTED:
        worker.counts[WANTED] += 1
        worker.wanted[end], worker.wanted[end + 1] = mark, stop
        for at in range(count):
            worker.wanted[end + 2 + at] = memory[first + at]
    return _UNKNOWN


def _run(stops: StopTable, questions: QuestionTable, worker: ListingWorker, stop: int, answer: int) -> int:
    """Gives the answer, and runs to the next question that is not forced."""
    while True:
        worker.memory[stops.targets[stop]] = answer
        stop = call_address(stops.address, worker.address, stops.entries[stop])
        worker.memory[stops.steps_at] -= 1
        if stop < 0 or worker.memory[stops.steps_at] < 0:
            return _FAULT
        question = _find_question(stops, questions, worker, stop)
        if question < 0 or questions.kinds[question] != FORCED:
            return question
        answer = questions.answers[questions.first_answer[question]]


def pack_key(stops: StopTable, stop: int, memory: Int64s, key: Bytes, word: int) -> int:
    """Writes the live registers, seven bits to a byte and a small one in one byte. Returns the words filled."""
    size = 4 * word
    for at in range(stops.first_live[stop], stops.first_live[stop + 1]):
        value = memory[stops.live[at]]
        while not 0 <= value - _LEAST_BYTE < _BYTE_VALUES:
            key[size] = value & 127 | 128
            value >>= 7
            size += 1
        key[size] = value - _LEAST_BYTE
        size += 1
    key[size] = key[size + 1] = key[size + 2] = 0
    return (size + 3 >> 2) - word


def _unpack_key(key: Bytes, position: int, count: int, values: Int64s) -> None:
    at = 4 * (position + KEY_WORD)
    for number in range(count):
        value, shift = 0, 0
        while key[at] >= _BYTE_VALUES:
            value += (key[at] - 128) << shift
            shift += 7
            at += 1
        values[number] = value + ((key[at] + _LEAST_BYTE) << shift)
        at += 1


def _find_position(
    stops: StopTable, questions: QuestionTable, positions: PositionTable, worker: ListingWorker, entry: int
) -> int:
    """The position that an edge of the batch leads to, which is added if it is new; or 0 if there is no room."""
    words, keys, counts, batch = positions.words, worker.keys, worker.counts, worker.batch
    question, key, size, mark = (
        batch[entry + _QUESTION],
        batch[entry + _KEY],
        batch[entry + _SIZE],
        batch[entry + _MARK],
    )
    slot = home_slot(mark, positions.size)
    while True:
        held = load_acquire(positions.slots, slot)
        if not held:
            new = counts[FREE_WORD] + questions.first_answer[question + 1] - questions.first_answer[question]
            if new + KEY_WORD + size > counts[LAST_WORD]:
                return 0
            turns = words[batch[entry + _SOURCE] + NODE_WORD] + 1 if stops.is_in_loop[questions.stops[question]] else 0
            if turns == FIRST_NODE:
                counts[ENDLESS] = question
                return 0
            if new > counts[FREE_WORD]:
                words[new - 1] = 0
            words[new], words[new + NODE_WORD] = question, turns
            for at in range(size):
                words[new + KEY_WORD + at] = keys[key + at]
            held = compare_and_swap(positions.slots, slot, 0, mark << 32 | new)
            if not held:
                counts[FREE_WORD] = new + KEY_WORD + size
                counts[FOUND] += 1
                if questions.kinds[question] == ROUND:
                    worker.later[counts[LATER]] = new
                    counts[LATER] += 1
                else:
                    worker.waiting[counts[WAITING]] = new
                    counts[WAITING] += 1
                return new
        old = held & LOW_HALF
        if held >> 32 == mark and words[old] == question:
            # No key is the start of another with the same question, so a shorter one differs before it ends.
            same = 0
            while same < size and words[old + KEY_WORD + same] == keys[key + same]:
                same += 1
            if same == size:
                return old
        slot = next_slot(slot, positions.size)


def _link_batch(
    stops: StopTable, questions: QuestionTable, positions: PositionTable, worker: ListingWorker, end: int
) -> None:
    """Sets the edges of the batch. Their slots are far apart in memory, and are all sent for before any is read."""
    counts, batch = worker.counts, worker.batch
    for entry in range(0, end, ENTRY_WIDTH):
        mark = hashed(HASH_SEED, batch[entry + _QUESTION])
        for at in range(batch[entry + _KEY], batch[entry + _KEY] + batch[entry + _SIZE]):
            mark = hashed(mark, worker.keys[at] & LOW_HALF)
        batch[entry + _MARK] = fingerprint(mark)
        prefetch(positions.slots, home_slot(batch[entry + _MARK], positions.size))
    for entry in range(0, end, ENTRY_WIDTH):
        reached = (
            0 if batch[entry + _QUESTION] == _UNKNOWN else _find_position(stops, questions, positions, worker, entry)
        )
        source = batch[entry + _SOURCE]
        positions.words[batch[entry + _EDGE]] = reached
        if not (reached or (counts[BLOCKED] and worker.blocked[counts[BLOCKED] - 1] == source)):
            worker.blocked[counts[BLOCKED]] = source
            counts[BLOCKED] += 1


def expand(
    stops: StopTable, questions: QuestionTable, positions: PositionTable, worker: ListingWorker, steps: int, spare: int
) -> int:
    """Follows each answer of the waiting positions, for about that many steps. Loops may take `spare` ones more."""
    counts, memory, batch = worker.counts, worker.memory, worker.batch
    memory[stops.steps_at] = steps + spare
    position = stop = first = count = answer = last_answer = edge = 0
    while True:
        end = key = 0
        while end < BATCH * ENTRY_WIDTH:
            if answer == last_answer:
                if not counts[WAITING] or memory[stops.steps_at] <= spare or counts[BLOCKED] + BATCH >= MOST_BLOCKED:
                    break
                counts[WAITING] -= 1
                edge = position = worker.waiting[counts[WAITING]]
                question = positions.words[position]
                stop = questions.stops[question]
                answer, last_answer = questions.first_answer[question], questions.first_answer[question + 1]
                first, count = stops.first_live[stop], stops.first_live[stop + 1] - stops.first_live[stop]
                _unpack_key(positions.bytes, position, count, worker.saved)
                continue
            for at in range(count):
                memory[stops.live[first + at]] = worker.saved[at]
            asked = _run(stops, questions, worker, stop, questions.answers[answer])
            if asked == _FAULT:
                counts[FAULTY], counts[FAULTY_ANSWER] = position, questions.answers[answer]
                return 0
            size = 0 if asked == _UNKNOWN else pack_key(stops, questions.stops[asked], memory, worker.key_bytes, key)
            answer, edge = answer + 1, edge - 1
            batch[end + _SOURCE], batch[end + _EDGE], batch[end + _QUESTION] = position, edge, asked
            batch[end + _KEY], batch[end + _SIZE] = key, size
            end, key = end + ENTRY_WIDTH, key + size
        if not end:
            counts[STEPS] += steps + spare - memory[stops.steps_at]
            return 0
        _link_batch(stops, questions, positions, worker, end)
