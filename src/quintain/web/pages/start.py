"""Start: what to do first, for a designer, a game master and a player."""

from quintain.packs.game import Game
from quintain.web.calls import page_url
from quintain.web.parts.controls import box, link_button, plain_text
from quintain.web.parts.frame import Page, PageVisit

_WAYS_IN = {
    "I design a game": (
        "Describe your rules by answering questions, or bring your table of weapons. Then ask whether it is balanced.",
        ("Describe a new game", "/new", "edit_note"),
        ("Import a spreadsheet", "/import", "table_view"),
        ("Study this game", "/study", "insights"),
    ),
    "I run a game": (
        "Enter your party and pick its foes. See how many make a fair fight, and take that fight to the table.",
        ("Size an encounter", "/fight", "shield"),
        ("Plan a day", "/day", "wb_sunny"),
        ("Run a fight", "/table", "groups"),
    ),
    "I play": (
        "See what an attack does, lay two side by side, and learn how best to play a duel.",
        ("Work out an attack", "/odds", "casino"),
        ("Fight a duel", "/duel", "sports_kabaddi"),
        ("Roll any dice", "/dice", "functions"),
    ),
}


def _start(visit: PageVisit) -> None:
    game = visit.loaded
    with box("stack welcome"):
        plain_text("What would you like to do?", tag="h2")
        title = game.spec.name if isinstance(game, Game) else visit.library_game.name
        plain_text(f"The game is {title}. The menu at the top has the others. Every page opens with an example.")
        with box("ways"):
            for who, (text, *links) in _WAYS_IN.items():
                with box("card stack", "section"):
                    plain_text(who, tag="h3")
                    plain_text(text, "grow")
                    for at, (label, path, icon) in enumerate(links):
                        link_button(label, page_url(path, visit.library_game.name), icon, is_main=not at)


PAGE = Page("Start", "Start", "/start", _start)
