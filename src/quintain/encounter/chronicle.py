"""The log of a fight: what the rules say, what changes whatever they say, and the order of turns."""

from collections.abc import Sequence

from quintain.encounter.board import Board
from quintain.encounter.changes import Snapshot
from quintain.encounter.log import Event, told
from quintain.language.kinds import Kind


class Chronicle:
    """A line such as "Ann takes stance=low" waits, if nobody was asked for it and it is Ann's own turn.

    When the rules go on to say in their own words what Ann does, it is left out.
    """

    def __init__(self, board: Board) -> None:
        self.events: list[Event] = []
        self.was_asked = False  # for the choice that is noted next
        self._board = board
        self._waiting: list[Event] = []
        self._order: list[int] = []
        self._seen = Snapshot(board.stepper)

    def add(self, event: Event) -> None:
        self.release()
        self.events.append(event)

    def release(self) -> None:
        self.events += self._waiting
        self._waiting = []

    def take_notes(self) -> None:
        board = self._board
        for topic, values in board.stepper.take_notes():
            lines = told([(topic, values)], board.narrator)
            if topic.kind == "say":
                if topic.is_from_pack:
                    self._waiting = []
                self.add(*lines)
            elif topic.kind == "chose" and not self.was_asked and self._is_routine(topic.name, values[0]):
                self._waiting += lines
            else:
                self.events += lines
            self.was_asked = False

    def _is_routine(self, choice: str, seat: int) -> bool:
        board = self._board
        return seat == board.active and board.game.rules.vocabulary.choices[choice].type.kind is Kind.WORD

    def tell_changes(self) -> None:
        earlier, self._seen = self._seen, Snapshot(self._board.stepper)
        for change in self._seen.since(earlier):
            self.add(Event("event", str(change)))

    def pass_over_changes(self) -> None:
        """An edit tells its own."""
        self._seen = Snapshot(self._board.stepper)

    def begin_turn(self, seat: int) -> None:
        board = self._board
        self.tell_changes()
        if (order := board.order) != self._order:
            self._order = order
            self.add(Event("event", order_text(board.standing_in_order)))
        self.add(Event("turn", f"Round {board['_round', 0]}: {board.names[seat]}"))


def order_text(names: Sequence[str]) -> str:
    return f"Order of turns: {', '.join(names)}."
