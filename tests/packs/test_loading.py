"""Packs and variants, as docs/packs.md describes them."""

import pickle

import pytest
from small_games import FILES, attack, layer, said, small
from support import write_pack

from quintain import limits
from quintain.errors import LimitError, QuintainError
from quintain.packs.cells import shown_traits
from quintain.packs.files import Pack
from quintain.packs.game import load_game
from quintain.packs.review import our_choices, pack_warnings
from quintain.runtime.fighters import make_fighter


def stacked(*changes):
    variants = (layer(f"v{n}", {"game.toml": f"format = 1\n{toml}"}) for n, toml in enumerate(changes))
    return load_game(Pack((layer("small", FILES), *variants)))


def traits_of(game):
    return {row.name: shown_traits(row.traits) for row in game.tables["weapons"]}


def test_a_variant_is_merged_key_by_key():
    game = small(toml="fields.guard.default = 9", weapons="name,bonus,damage\nhook,7,\nPike,,d10\n")
    assert (game.spec.name, game.spec.fields["guard"].max, game.defaults["guard"]) == ("Small (mine)", 20, 9)
    cells = {row.name: (str(row.cells["damage"]), row.cells["bonus"]) for row in game.tables["weapons"]}
    assert (cells["Hook"], cells["Pike"], len(cells)) == (("2d4+1", 7), ("1d10", 0), 4)


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_any_line_ending_will_do(newline):
    assert small(toml=f"fields.guard.default = 9{newline}fields.big.default = true").defaults["big"] is True


def test_a_variant_replaces_one_function(tmp_path):
    write_pack(tmp_path / "base", FILES | {"a.rules": attack('say(f"{worth()}")', "def worth():\n    return 1")})
    files = {"game.toml": 'format = 1\nextends = "../base"', "b.rules": "def worth():\n    return 2"}
    game = load_game(write_pack(tmp_path / "mine", files))
    assert said(game) == said(pickle.loads(pickle.dumps(game))) == ["2"]


def test_later_changes_win():
    game = stacked(
        '[set]\n"weapons.Hook.KEEN" = 6\n"weapons.Rod.two handed" = true\n"weapons.Knife, Long.BLEED" = false'
    )
    assert traits_of(game) == {"Rod": "Two-handed", "Hook": "KEEN 6, Two-handed", "Knife, Long": "KEEN 1"}
    assert traits_of(game.changed(sets="weapons.hook.traits=KEEN 7"))["Hook"] == "KEEN 7"


@pytest.mark.parametrize(
    ("removed", "left"),
    [
        ('"weapons.rod", "traits.KEEN"', {"Hook": "Two-handed", "Knife, Long": "BLEED 1d4"}),
        ('"traits.BLEED", "traits.Two-handed"', {"Rod": "KEEN 2", "Hook": "KEEN 3", "Knife, Long": "KEEN 1"}),
    ],
)
def test_a_removed_trait_leaves_every_row(removed, left):
    assert traits_of(stacked('set."weapons.Rod.KEEN" = 2', f"remove = [{removed}]")) == left


@pytest.mark.parametrize("change", ["set = 5", "remove = 5", "remove = [5]", 'remove = ["name.S"]', "set.a = []"])
def test_a_wrong_change_is_told_even_under_another_variant(change):
    with pytest.raises(QuintainError, match=r"^v0/game.toml:2: "):
        stacked(change, "set = {}\nremove = []")


def test_a_default_can_read_one_that_is_declared_after_it():
    toml = 'fields.health.formula = "poise + 1"\nfields.guard.formula = "2 * level"\nfields.level.formula = "grit + 2"'
    assert make_fighter(small(toml=toml), "").values["health"] == 11


def test_a_trait_can_bring_the_main_weapon():
    toml = 'remove = ["fields.weapon", "fields.off"]\n'
    toml += 'traits.KEEN.fields.tool = { type = "row", table = "weapons", scope = "held" }'
    assert said(small(attack('say(f"{me.tool}")'), toml), "tool=Rod", "") == ["Rod"]


@pytest.mark.parametrize(
    ("toml", "words"),
    {
        "about = words": "needs plain double quotes",
        "about =\xa0'x'": "has a no-break space",
        "abuot = 'x'": 'Did you mean "about"?',
        "fields.guard.mni = 1": 'Did you mean "min"?',
        "fields.Speed = {}": "\"fields.Speed\" cannot be 'Speed': a name is in small letters",
        "fields.stance.options = ['a/b']": "a word has no comma",
        "fields.guard.default = 1.5": '"fields.guard.default" cannot be',
        "fields.guard.default = 21": "from 0 to 20, not 21",
        "fields.guard.min = 30": "above its max of 20",
        "fields.guard.scope = 'held'": 'type = "row"',
        "fields.guard.formula = 'stance'": "gives a word",
        "fields.guard.formula = 'poise'": "depends on itself",
        "derived.poise.formula = 'poise'": "depends on itself",
        "fields.ammo = {}": 'gives this game "ammo" already',
        "choices.target.type = 'yes/no'": "another name",
        "state.guard = {}": "already one of the fields",
        'ways = ["dead"]': 'Every game has "dead" already',
        "state.marked.default = 2": "from 0 or no",
        "fields.mood.type = 'word'": "needs options",
        "fields.armor.table = 'armour'": 'Did you mean "armor"?',
        "health = 'guard'": 'type = "pool"',
        "endurance = 'guard'": "not a derived field",
        "rulings.floor.default = 'two'": "not a value of floor",
        "tables.shields = {}": "Add shields.csv",
        "tables.armor.columns.name = {}": 'has a column "name" already',
        "tables.armor.columns.under = { type = 'row', table = 'armor' }": "cannot hold another row",
        "tables.levels.lookup.min = -1": "no row for -1",
        "tables.stances.lookup.options = ['wide']": "no row for wide",
        "traits.keen = {}": "too like another",
        "remove = ['weapons.Rdo']": 'Did you mean "Rod"?',
        "remove = ['traits.DULL']": 'no "traits.DULL" to remove',
        "set.'weapons.Rod.bonsu' = 1": 'Did you mean "bonus"?',
        "set.'weapons.Rod.bonus' = 'much'": "must be a whole number",
    }.items(),
)
def test_a_fault_in_game_toml_says_where(toml, words):
    with pytest.raises(QuintainError) as raised:
        small(toml=f"# remark\n{toml}")
    assert (raised.value.place, words in raised.value.message) == (("mine/game.toml", 3), True), raised.value


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("name,damage\nPike,d6\npike,d8", 3, "is on line 2 too"),
        ("name,damage\nPike,3\nTotal,3", 3, "seems to sum up other rows"),
        ("name,damage\nPike,3\nGRAND TOTAL:,3", 3, "seems to sum up other rows"),
        ("name,damage\n,d6", 2, "has no name"),
        ("name,damgae\nPike,d6", 1, 'Did you mean "damage"?'),
        ("name,traits\nPike,KENE 2", 2, 'Did you mean "KEEN 2"?'),
        ("name,traits\nPike,BLEED", 2, "needs dice after it"),
        ("name,traits\nPike,Two-handed 2", 2, "takes nothing"),
        ("name,traits\nPike,KEEN|KEEN 2", 2, "twice"),
    ],
)
def test_a_fault_in_a_table_says_where(text, line, words):
    with pytest.raises(QuintainError) as raised:
        small(weapons=text)
    assert (raised.value.place, words in raised.value.message) == (("mine/weapons.csv", line), True), raised.value


def test_what_is_declared_but_idle_gets_a_warning():
    warnings = "\n".join(pack_warnings(small("def spare():\n    pass", armor="name,lore\nMail,old\n")))
    for words in ('my.rules:1: nothing calls "spare"', 'the ruling "floor"', "KEEN can never fire", 'column "lore"'):
        assert words in warnings


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_our_choices_are_listed_wherever_the_comment_stands(newline):
    rules = [
        "# ours: Above,",
        "# on two lines.",
        "def turn(me):",
        "    say('\u2028 # ours: Only text.')  # ours: Beside.",
        "    # core: Not ours.",
        "    # ours: Last.",
        "def legal(me):",
        "    pass",
    ]
    found = [(rule.name, rule.text, rule.place.line) for rule in our_choices(small(newline.join(rules)))]
    assert found == [("turn", "Above, on two lines.", 1), ("turn", "Beside.", 4), ("turn", "Last.", 6)]


def test_the_limit_on_a_file(tmp_path):
    folder = write_pack(tmp_path, FILES | {"notes.md": "x" * limits.FILE_BYTES})
    assert load_game(folder).spec.name == "Small"
    (folder / "notes.md").write_text("x" * (limits.FILE_BYTES + 1))
    with pytest.raises(LimitError, match=r"notes.md: .*10 MB"):
        load_game(folder)


def test_variants_cannot_go_on_for_ever(tmp_path):
    write_pack(tmp_path / "v0", FILES)
    for n in range(1, 11):
        write_pack(tmp_path / f"v{n}", {"game.toml": f'format = 1\nextends = "../v{n - 1}"'})
    assert len(load_game(tmp_path / "v9").pack.layers) == 10
    with pytest.raises(LimitError, match="10 packs"):
        load_game(tmp_path / "v10")
    write_pack(tmp_path / "v0", {"game.toml": 'format = 1\nextends = "../v1"'})
    with pytest.raises(QuintainError, match="extending itself"):
        load_game(tmp_path / "v1")


@pytest.mark.parametrize(("target", "words"), [("../other.csv", "outside the pack"), ("armor.csv", "")])
def test_a_link_that_leaves_the_pack_or_leads_nowhere_is_refused(tmp_path, target, words):
    folder = write_pack(tmp_path / "pack", FILES)
    (folder / "armor.csv").rename(tmp_path / "other.csv")
    (folder / "armor.csv").symlink_to(target)
    with pytest.raises(QuintainError, match=words or "cannot be read|has no file"):
        load_game(folder)
