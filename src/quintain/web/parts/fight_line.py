"""A fight at a glance: the order of turns, where everyone stands, and what has happened in the last round."""

from itertools import groupby, pairwise

from quintain.tabletop.encounter import Encounter
from quintain.tabletop.log import LogEvent, order_text
from quintain.tabletop.status import FighterStatus
from quintain.web.parts.controls import box, plain_text
from quintain.web.wording import page_words

_TOLD = ("event", "edit", "end")


def draw_order(encounter: Encounter) -> None:
    fighters = {one.name: one for one in encounter.fighters}
    with box("order", "ol").props('aria-label="Order of turns"'):
        for one in (fighters[name] for name in encounter.order if name in fighters):
            plain_text(one.name, f"side-{one.side} {one.state}{' to-play' if one.has_turn else ''}", "li")


def draw_line(encounter: Encounter, unit: str) -> None:
    """Those at one place stand together. The gaps are labelled, and grow with the distance."""
    present = sorted((one for one in encounter.fighters if one.state != "removed"), key=lambda one: one.place)
    if encounter.is_between_fights or not present:
        return
    places = [(place, list(here)) for place, here in groupby(present, lambda one: one.place)]
    gaps = [0, *(far - near for (near, _), (far, _) in pairwise(places))]
    with box("battle-line").props('role="group" aria-label="The line"'):
        for gap, (_, here) in zip(gaps, places, strict=True):
            if gap:
                plain_text(str(gap), "gap").style(f"flex-grow: {gap}").props["title"] = f"{gap} {unit} apart"
            with box("place"):
                for one in here:
                    token = plain_text(
                        _initials(one), f"token side-{one.side} {one.state}{' to-play' if one.has_turn else ''}"
                    )
                    token.props.update({"title": one.name, "aria-label": one.name, "role": "img"})


def _initials(one: FighterStatus) -> str:
    """Two letters of its name, or one and its number."""
    first, *rest = one.name.split() or ["?"]
    return first[0] + rest[-1] if rest and rest[-1].isdigit() else first[0] + (rest[0][0] if rest else first[1:2])


def draw_last_round(encounter: Encounter) -> None:
    """One line for each turn since the last turn of whoever is now to play. Rolls are told where nothing else is."""
    turns: list[tuple[str, list[LogEvent]]] = [("", [])]
    for event in encounter.log:
        if event.kind in ("turn", "stage"):
            turns.append((event.text.partition(": ")[2] or event.text, []))
        elif event.text != order_text(encounter.order):
            turns[-1][1].append(event)
    with box("lately").props('role="group" aria-label="The last round" tabindex="0"'):
        for who, events in reversed(turns[-len(encounter.order) - 1 :] if encounter.order else turns[-2:]):
            told = [event for event in events if event.kind in _TOLD]
            if told := told or [event for event in events if event.kind == "roll"]:
                with box(""):
                    plain_text(f"{who} " if told[0].text.startswith(f"{who} ") else f"{who}: " if who else "", tag="b")
                    texts = [page_words(event.text) for event in told]
                    plain_text(" ".join([texts[0].removeprefix(f"{who} "), *texts[1:]]), tag="span")
