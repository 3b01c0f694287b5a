"""Reading a designer's sheet, before any pack is written."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from workbooks import ods, xlsx

from quintain.errors import QuintainError
from quintain.importer.columns import ColumnError
from quintain.importer.reading import read_sheet


def read(text, file="arms.csv", template="d20", **columns):
    return read_sheet(text.encode() if isinstance(text, str) else text, file, template, columns)


def one(**cells):
    """The sheet of one weapon with these cells."""
    cells = {"Name": "Glaive", "Damage": "1d6"} | cells
    return read("\t".join(cells) + "\n" + "\t".join(cells.values()) + "\n", "arms.tsv")


def traits(weapon):
    return {trait.name: trait.amount for trait in weapon.traits}


@pytest.mark.parametrize(
    ("cell", "dice", "kind"),
    [
        ("1d8 slashing", "1d8", "slashing"),
        ("D8", "1d8", ""),
        ("2 d 6 + 1 (Fire)", "2d6+1", "fire"),
        ("1d4 − 1", "1d4-1", ""),
        ("１ｄ６", "1d6", ""),
        ("1d6²", "1d6", ""),
        ("2W6", "2d6", ""),
        ("1 Piercing", "1", "piercing"),
        ("4P", "4", "p"),
        ("+2", "2", ""),
        ("3.0", "3", ""),
        ("Str+2", "2", ""),
        ("1d8 + STR mod", "1d8", ""),
        ("7 (2d6) cold damage", "2d6", "cold"),
        ("1d8 piercing or slashing", "1d8", "piercing or slashing"),
        ("1d6 piercing plus 1d4 poison", "1d6+1d4", "piercing, poison"),
        ("2d6kh1", "2d6kh1", ""),
    ],
)
def test_damage_as_people_write_it(cell, dice, kind):
    (weapon,) = one(Damage=cell).weapons
    assert (weapon.damage, weapon.damage_type) == (dice, kind)


@pytest.mark.parametrize(
    "cell",
    [
        "6d6-4d6",
        "1-5d6",
        "5d6+3-7d6+3",
        "0d0",
        "lots",
        "1-6",
        "2d6 x2",
        "1d6 per level",
        "1d6 or 1d8",
        "3D",
        "2 dice",
        "1.5",
        "#REF!",
        "1d0",
        "9999d6",
        "—",
    ],
)
def test_damage_that_is_not_clear_costs_the_row_and_says_why(cell):
    sheet = read(f"Name,Damage\nClub,1d4\nOdd,{cell}\n")
    (row,) = sheet.skipped
    assert ([weapon.name for weapon in sheet.weapons], row.line, row.subject) == (["Club"], 3, "Odd")
    assert cell in row.text or row.text == "It has no damage."


@pytest.mark.parametrize(
    ("cells", "dice"),
    [
        ("Dice count,Damage dice\n2,6", "2d6"),
        ("Dice,Sides\n2,6", "2d6"),
        ("Dice,Die\n2,d6", "2d6"),
        ("Dice,Damage\n2,d6", "2d6"),
        ("Dice,Damage\n2,6", "6"),
        ("# dice,Die\n0,1", "1"),
        ("Damage die\n8", "1d8"),
        ("Dice\n3d4", "3d4"),
        ("Dmg,Dmg bonus\n1d8,-1", "1d8-1"),
    ],
)
def test_damage_in_several_columns(cells, dice):
    header, row = cells.split("\n")
    assert read(f"Name,{header}\nAxe,{row}\n").weapons[0].damage == dice


@pytest.mark.parametrize(
    "cells",
    [{"Traits": "Versatile (1d10)"}, {"Traits": "versatile d10"}, {"Versatile": "d10"}, {"Damage": "1d8/1d10"}],
)
def test_damage_in_two_hands(cells):
    (weapon,) = one(**cells).weapons
    assert (weapon.versatile, weapon.traits) == ("1d10", ())


@pytest.mark.parametrize(
    ("cells", "squares"),
    [
        ({}, (1, 0, 0)),
        ({"Traits": "Reach"}, (2, 0, 0)),
        ({"Traits": "Reach (15 ft.)"}, (3, 0, 0)),
        ({"Traits": "Thrown (Range 20/60)"}, (1, 4, 12)),
        ({"Traits": "Ammunition (Range 80/320; Bolt)"}, (0, 16, 64)),
        ({"Traits": "thrown", "Range": "20/60 ft."}, (1, 4, 12)),
        ({"Range": "30", "Long range": "90"}, (0, 6, 18)),
        ({"Range (m)": "30"}, (0, 20, 20)),
        ({"Range": "12"}, (0, 12, 12)),
        ({"Range": "10 ft"}, (2, 0, 0)),
        ({"Range": "Melee"}, (1, 0, 0)),
        ({"Reach": "Long"}, (2, 0, 0)),
        ({"Reach": "Short"}, (1, 0, 0)),
        ({"Range": "Thrown"}, (1, 6, 6)),
        ({"Range": "Far"}, (0, 24, 24)),
        ({"Range": "—"}, (1, 0, 0)),
        ({"Type": "Simple melee", "Range": "20/60"}, (1, 4, 12)),
        ({"Type": "Ranged"}, (0, 12, 24)),
        ({"Melee": "no", "Range": "50"}, (0, 10, 10)),
    ],
)
def test_reach_and_range_in_squares(cells, squares):
    (weapon,) = one(**cells).weapons
    assert (weapon.reach, weapon.range, weapon.long_range) == squares


@pytest.mark.parametrize(
    ("cell", "price"),
    [("5 cp", "0.05"), ("1,500 GP", "1500"), ("1 gp, 5 sp", "1.5"), ("2,5", "2.5"), ("1 500", "1500"), ("$20", "20")],
)
def test_prices(cell, price):
    assert one(Cost=cell).weapons[0].price == Fraction(price)


@pytest.mark.parametrize("cell", ["Varies", "1.500", "NaN", "about 10", "1" * 300])
def test_a_price_that_is_not_clear_is_kept_as_text_with_a_note(cell):
    sheet = read(f"Name;Damage;Cost\nClub;1d4;1\nOdd;1d6;{cell}\n")
    assert (sheet.weapons[1].price, sheet.weapons[1].kept["Price as written"]) == (None, cell)
    assert [note.line for note in sheet.notes if note.line] == [3]


@pytest.mark.parametrize("separator", [", ", ";", " | ", "\\59\\", " / ", " • "])
def test_traits_between_any_separator(separator):
    (weapon,) = one(Properties=separator.join(["Burn 2", "armor-piercing (1)", "Cursed (at night; 1/2)"])).weapons
    assert traits(weapon) == {"BURN": "2", "ARMOR_PIERCING": "1", "CURSED": ""}
    assert weapon.kept["Trait details"] == "Cursed (at night; 1/2)"


def test_traits_come_from_every_column_that_holds_them():
    sheet = one(Tags="Loud", Mastery="Trip", Silvered="x", Magic="no", AP="2", Crit="19–20/×3", **{"Two-handed": "✓"})
    (weapon,) = sheet.weapons
    assert traits(weapon) == {
        "LOUD": "",
        "TRIP": "",
        "SILVERED": "",
        "AP": "2",
        "WIDE_CRITICAL": "1",
        "BIG_CRITICAL": "1",
    }
    assert weapon.hands == 2


def test_numbered_columns_of_traits():
    assert traits(one(**{"Trait 1": "Loud", "Trait 2": "Burn 2"}).weapons[0]) == {"LOUD": "", "BURN": "2"}


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        ({}, "No column says which weapons shoot"),
        ({"Range": "10 ft"}, "is read as reach in melee"),
        ({"Range": "30"}, "are read as feet"),
        ({"Range": "Far"}, "is read as 24 squares"),
        ({"Type": "Ranged"}, "No range is given"),
        ({"Damage": "Str+2"}, "is left out of the damage"),
        ({"Damage": "1d6/1d8"}, "the damage in two hands"),
        ({"": "stray"}, "Column 3 has no heading"),
    ],
)
def test_every_assumption_is_noted(cells, note):
    assert any(note in said.text for said in one(**cells).notes)


def test_it_says_what_it_matched_and_keeps_the_rest():
    sheet = read("Weapon,Dmg,Type,To hit,Weight,Accuracy\nAxe,1d6,slashing,+1,1/4 lb.,85%\n", accuracy="to-hit")
    assert [(match.field, match.heading) for match in sheet.matches] == [
        ("name", "Weapon"),
        ("damage", "Dmg"),
        ("damage_type", "Type"),
        ("accuracy", "To hit"),
    ]
    assert sheet.weapons[0].kept == {"Weight": "1/4 lb.", "Accuracy": "85%"}


def test_a_column_that_is_not_what_its_heading_suggests_is_only_kept():
    sheet = one(Accuracy="85%")
    assert (sheet.kept, sheet.weapons[0].accuracy, sheet.notes[0].subject) == (("Accuracy",), 0, "Accuracy")


def test_sections_stacked_tables_and_totals():
    sheet = read(
        "My weapons,,\nDraft 3,,\nName,Damage,Cost\nMelee,,\nClub,1d4,1\nRanged,,\nSling,1d4,2\nTotal,2,3\n,1d6,4\n"
        "\nSiege weapons\nDmg,Weapon\n3d6,Ram\n"
    )
    assert [(weapon.name, weapon.reach, weapon.kept["Section"]) for weapon in sheet.weapons] == [
        ("Club", 1, "Melee"),
        ("Sling", 0, "Ranged"),
        ("Ram", 1, "Siege weapons"),
    ]
    assert [(row.line, row.text) for row in sheet.skipped] == [(8, "It sums up other rows."), (9, "It has no name.")]


@pytest.mark.parametrize(("title", "hands"), [("Two-Handed Melee", 2), ("One- and two-handed", 1), ("One-handed", 1)])
def test_a_section_can_give_the_hands(title, hands):
    assert read(f"Name,Damage\n{title}\nClub,1d4\n").weapons[0].hands == hands


def test_names_are_made_distinct_and_typeable():
    sheet = read('Name,Damage\nAxe,1d6\naxe,1d8\nAxe,1d6\n"Bow, long",1d8\n2x Knife,1d4\n')
    assert [weapon.name for weapon in sheet.weapons] == ["Axe", "axe 2", "Bow, long", "2-Knife"]
    assert [note.line for note in sheet.notes if note.line] == [3, 6]
    assert [(row.line, row.text) for row in sheet.skipped] == [(4, "It repeats line 2.")]


PAGE = """# Gear
Table: Coins
| Coin | Value |
|---|---|
| Penny | 1 |

## Melee weapons
Some words.

| Name | Damage |
|---|---|
| **Club** | 1d4 |

## Ranged weapons
| Name | Damage | Range |
|---|---|---|
| Sling | 1d4 | 10 ft |
"""


def test_markdown_tables_among_prose():
    sheet = read(PAGE, "gear.md")
    assert [(weapon.name, weapon.reach, weapon.range) for weapon in sheet.weapons] == [("Club", 1, 0), ("Sling", 0, 2)]
    assert sheet.passed_over == ("Coins",)


@pytest.mark.parametrize(("write", "file"), [(xlsx, "game.xlsx"), (ods, "game.ods")])
def test_a_workbook_gives_weapons_and_targets(write, file):
    monsters = [
        ["\tName", "\tHit Dice", "\tArmor Class", "\tDamage"],
        ["\tImp", "\t1/2 d8 (2 hp)", "\t14 (+2 size), touch 12", "\t1d3"],
        ["\tWisp", "\tmany", "\t12", "\t-"],
    ]
    sheet = read(write({"Notes": [["Hello"]], "Arms": [["Name", "Damage"], ["Axe", 3]], "Foes": monsters}), file)
    assert [(weapon.name, weapon.damage) for weapon in sheet.weapons] == [("Axe", "3")]
    assert [(target.name, target.health, target.defense) for target in sheet.targets] == [("Imp", 2, 14)]
    assert [(row.table, row.line) for row in sheet.skipped] == [("Foes", 3)]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Name,Ouch\nAxe,bad\n", {}, "needs a column for its damage. The columns here are Name and Ouch."),
        ("Name,Dmg (S),Dmg (M)\nAxe,1d4,1d6\n", {}, 'could be in "Dmg (S)" or "Dmg (M)". Choose one'),
        ("Name,Ouch\nAxe,1d6\n", {"damage": "Ouhc"}, 'There is no column "Ouhc". Did you mean "Ouch"?'),
        ("Name,HP,Speed\nImp,3,30\n", {}, "A table of creatures needs a column for its defense."),
        (
            "Name,HP,AC\nImp,3,12\n",
            {"template": "pool"},
            "An armor class is read only by --template d20, or --roll target.",
        ),
        ("Name,Damage\nAxe,big\n", {}, 'No row can be used:\n  line 2, Axe: Damage "big" is not dice'),
        ("Name,HP,Damage\nImp,3,1d4\n", {}, 'If these are weapons, say so with --column "damage=Damage".'),
        ("Name,Damage\n", {}, "There are no usable rows below this header."),
    ],
)
def test_a_refusal_says_what_is_lacking_and_offers_the_headings(text, options, message):
    with pytest.raises(ColumnError) as refusal:
        read(text, **options)
    assert message in str(refusal.value)
    assert refusal.value.headings == tuple(text.split("\n")[0].split(","))


def test_a_named_column_settles_it():
    assert read("Name,Dmg (S),Dmg (M)\nAxe,1d4,1d6\n", damage="dmg (m)").weapons[0].damage == "1d6"
    assert read("Title\nWaffe,Schaden\nAxt,1W6\n", name="Waffe", damage="Schaden").weapons[0].name == "Axt"
    assert read("Name,Damage,Cost\nAxe,1d6,2\n", price="").kept == ("Cost",)


WORDS = ["1", "20", "d", "d6", "/", "+", "-", "(", ")", " ", ",", ".", "e", "gp", "ft", "Thrown", "Versatile", "²", "½"]
cells = st.lists(st.sampled_from(WORDS), max_size=5).map("".join)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.tuples(*[cells] * 6), max_size=4))
def test_every_row_is_used_or_accounted_for(rows):
    lines = ["Name\tDamage\tRange\tCost\tHands\tTraits\tTo hit", "Club\t1d4\t\t\t\t\t"]
    lines += ["\t".join([f"W{number}", *row]) for number, row in enumerate(rows)]
    sheet = read("\n".join(lines), "arms.tsv")
    told = {weapon.name for weapon in sheet.weapons} | {row.subject for row in (*sheet.skipped, *sheet.notes)}
    assert told >= {line.split("\t")[0] for line in lines[1:]}


def test_an_empty_file_is_refused():
    with pytest.raises(QuintainError, match="There is no table here"):
        read("")
