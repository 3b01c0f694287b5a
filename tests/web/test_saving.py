"""Drafts on their way to the disk, and where they may go."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write_pack

from quintain.errors import QuintainError
from quintain.packs.editing.draft import CellName, Draft, DraftEdits, LayerFile, RowName, row_texts
from quintain.packs.editing.saving import recover_draft, save_draft, save_draft_as_variant, store_draft
from quintain.packs.files import BUNDLED, read_pack
from quintain.packs.game import load_game
from quintain.packs.game_library import GameLibrary
from quintain.storage import data_folder

CLUB, AXE = RowName("weapons", "Club"), RowName("weapons", "Axe")


def opened(folder):
    return Draft(read_pack(folder)), GameLibrary(folder).find(None)


def rewrite(draft, name, old, new, layer=0):
    file = LayerFile(layer, name)
    assert old in draft.text(file)
    draft.change(draft.edits.with_text(file, draft.text(file).replace(old, new), draft.saved_text(file)))


def set_cell(draft, row, column, text):
    draft.change(draft.edits.with_cell(CellName(row, column), text, None))


def weapons(game):
    return {row.name: row_texts(row) for row in load_game(game).tables["weapons"]}


def test_a_variant_states_only_what_differs(scrap, tmp_path):
    draft, _ = opened(scrap)
    set_cell(draft, CLUB, "bonus", "2")
    rewrite(draft, "game.toml", "die >= 18", "die >= 19")
    rewrite(draft, "game.toml", 'wary = { type = "yes/no" }', "")
    rewrite(draft, "attack.rules", "speed=6", "speed=5")
    draft.change(draft.edits.with_copy(load_game(scrap).find_row("weapons", "Axe"), "Maul", []).without_row(AXE))
    save_draft_as_variant(draft, variant := tmp_path / "variant")
    assert tomllib.loads((variant / "game.toml").read_text()) == {
        "format": 1,
        "extends": "../scrap",
        "name": "variant",
        "remove": ["fields.wary", "weapons.Axe"],
        "set": {"weapons.Club.bonus": 2},
        "traits": {"BRUTAL": {"when": "die >= 19"}},
    }
    assert (variant / "attack.rules").read_text().startswith("def turn(me):")
    assert weapons(variant)["Maul"] == weapons(scrap)["Axe"]


def test_an_edit_that_a_variant_cannot_state_is_refused(scrap, tmp_path):
    draft, _ = opened(scrap)
    rewrite(draft, "game.toml", 'when = "die >= 18"', "")
    with pytest.raises(QuintainError, match=r"traits\.BRUTAL\.when would differ"):
        save_draft_as_variant(draft, tmp_path / "variant")
    assert not (tmp_path / "variant").exists()


def test_saving_changes_only_the_edited_cell_of_a_plain_table(scrap):
    (scrap / "weapons.csv").write_bytes(b"\xef\xbb\xbfName,Damage,Lore\r\nClub,1d6,old\r\nAxe,d6,\r\n")
    before = (scrap / "game.toml").read_bytes()
    draft, entry = opened(scrap)
    set_cell(draft, CLUB, "damage", "2d4")
    save_draft(draft, entry)
    assert (scrap / "weapons.csv").read_bytes() == b"\xef\xbb\xbfName,Damage,Lore\r\nClub,2d4,old\r\nAxe,d6,\r\n"
    assert (scrap / "game.toml").read_bytes() == before


def test_any_other_table_is_left_alone_and_its_cell_is_set_in_the_game_file(scrap):
    (scrap / "weapons.csv").write_text(table := "My weapons\nname;damage\nClub;1d6\nAxe;1d6\n")
    draft, entry = opened(scrap)
    set_cell(draft, CLUB, "damage", "2d4")
    save_draft(draft, entry)
    assert (scrap / "weapons.csv").read_text() == table
    assert weapons(scrap)["Club"]["damage"] == "2d4"
    assert "# The only trait." in (scrap / "game.toml").read_text()


def test_an_edit_of_the_base_is_saved_in_the_variant_that_is_open(scrap, tmp_path):
    variant = write_pack(tmp_path / "variant", {"game.toml": 'format = 1\nextends = "../scrap"\n'})
    base = read_pack(scrap)
    draft, entry = opened(variant)
    rewrite(draft, "attack.rules", "speed=6", "speed=5")
    rewrite(draft, "game.toml", "default = 11", "default = 12")
    save_draft(draft, entry)
    assert read_pack(scrap) == base
    assert "speed=5" in (variant / "attack.rules").read_text()
    assert load_game(variant).defaults["guard"] == 12


@pytest.mark.parametrize(
    "meanwhile", [lambda path: path.write_text("name,damage\nClub,9\n"), lambda path: path.unlink()]
)
def test_nothing_is_saved_over_a_file_that_changed_meanwhile(scrap, meanwhile):
    draft, entry = opened(scrap)
    rewrite(draft, "attack.rules", "speed=6", "speed=5")
    set_cell(draft, CLUB, "bonus", "1")
    meanwhile(scrap / "weapons.csv")
    theirs = read_pack(scrap)
    with pytest.raises(QuintainError, match=r"weapons\.csv has changed on disk"):
        save_draft(draft, entry)
    assert read_pack(scrap) == theirs


@pytest.mark.parametrize("game", ["delvers-deep", BUNDLED / "delvers-deep", BUNDLED])
def test_a_bundled_pack_is_never_written_to(game):
    library = GameLibrary(game)
    assert library.home == data_folder() / "games"
    with pytest.raises(QuintainError, match="never changed"):
        save_draft(Draft(read_pack("delvers-deep")), library.find(None))


@pytest.mark.parametrize("name", ["", "..", "../x", "a/b", "a\\b", ".hidden", "C:x", "x" * 61, "Delvers-Deep", "scrap"])
def test_a_new_pack_needs_a_plain_name_that_is_free(scrap, name):
    with pytest.raises(QuintainError):
        GameLibrary(scrap.parent).new_folder(name)


def test_a_link_out_of_the_folder_is_not_on_the_shelf(scrap, tmp_path):
    (folder := tmp_path / "packs").mkdir()
    (folder / "linked").symlink_to(scrap, target_is_directory=True)
    assert not {"linked", "scrap"} & set(GameLibrary(folder).entries())


def test_unsaved_edits_come_back_even_if_the_pack_has_changed_on_disk(scrap):
    draft, entry = opened(scrap)
    set_cell(draft, CLUB, "bonus", "2")
    rewrite(draft, "attack.rules", "speed=6", "speed=5")
    draft.change(draft.edits.with_copy(load_game(scrap).find_row("weapons", "Axe"), "Maul", []).without_row(AXE))
    store_draft(draft, entry)
    assert recover_draft(read_pack(scrap), entry).edits.applied(draft.saved) == draft.edits.applied(draft.saved)
    (scrap / "weapons.csv").write_text("name,damage\nClub,9\n")
    back = recover_draft(read_pack(scrap), entry)
    assert (back.saved, back.edits) == (draft.saved, draft.edits)
    with pytest.raises(QuintainError, match="has changed on disk"):
        save_draft(back, entry)
    store_draft(Draft(draft.saved), entry)
    back = recover_draft(read_pack(scrap), entry)
    assert (back.saved, len(back.edits)) == (read_pack(scrap), 0)


def test_an_error_is_traced_to_its_cell(scrap):
    edits = DraftEdits(
        cells={CellName(CLUB, "bonus"): "1", CellName(AXE, "bonus"): 'a "lot"', CellName(AXE, "damage"): "3"}
    )
    with pytest.raises(QuintainError) as raised:
        load_game(edits.applied(read_pack(scrap)))
    assert edits.cell_at(raised.value.place) == CellName(AXE, "bonus")


@given(steps=st.lists(st.integers(-3, 3) | st.sampled_from(["undo", "redo"]), max_size=12))
def test_undo_leads_back_to_the_start_and_redo_returns(steps):
    draft = Draft(read_pack("delvers-deep"))
    for step in steps:
        getattr(draft, step)() if isinstance(step, str) else set_cell(draft, CLUB, "bonus", str(step))
    now, count = draft.edits, len(draft.past)
    for _ in range(count):
        draft.undo()
    assert not draft.edits
    for _ in range(count):
        draft.redo()
    assert draft.edits == now


def test_a_row_named_like_a_formula_is_saved_as_text(scrap):
    draft, entry = opened(scrap)
    draft.change(draft.edits.with_copy(load_game(scrap).find_row("weapons", "Axe"), "=1+1", []))
    save_draft(draft, entry)
    assert "\n =1+1," in (scrap / "weapons.csv").read_text()
    assert load_game(scrap).find_row("weapons", "=1+1").name == "=1+1"
