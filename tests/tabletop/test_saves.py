import json
import shutil
from pathlib import Path

import pytest
from brawl import write_brawl

from quintain.api.play import play
from quintain.errors import QuintainError
from quintain.packs.files import PackLayer, SavedLayer
from quintain.tabletop.record import saved_fights
from quintain.tabletop.saved_fight import NotSavedError

FIXTURE = Path(__file__).parent.parent / "fixtures" / "format-1" / "fight.json"


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("QUINTAIN_DATA", str(tmp_path / "data"))


@pytest.fixture
def fight(tmp_path):
    options = {"dice": "ask", "first": "a", "rule": "floor=three", "set": "weapons.Club.damage=d4"}
    fight = play(write_brawl(tmp_path), "Ann: Club", "Bob: Club", save=tmp_path / "fight.json", **options)
    for given in ("attack", 15):
        fight.answer(given)
    return fight


def test_a_fight_goes_on_with_its_own_pack_rulings_and_cells(fight, tmp_path):
    shutil.rmtree(tmp_path / "brawl")
    again = play(resume=True)
    assert (again.question.dice, again.log) == (("d4",), fight.log)
    again.answer(1)
    assert again.fighters[1].pools["health"].now == 7


def test_a_variant_is_saved_with_its_base(tmp_path):
    write_brawl(tmp_path)
    (tmp_path / "mild").mkdir()
    (tmp_path / "mild" / "game.toml").write_text('format = 1\nextends = "../brawl"\n[fields]\nhealth.default = 7')
    play(tmp_path / "mild", "Club", "Club")
    shutil.rmtree(tmp_path / "brawl")
    assert play(resume=True).fighters[0].pools["health"].most == 7


def test_any_bytes_of_a_pack_survive():
    layer = PackLayer("pack", (("a.csv", "é,\r\n".encode("cp1252")), ("b.toml", "\ufeffé\r\n".encode())))
    assert SavedLayer.model_validate(json.loads(json.dumps(SavedLayer.of(layer).model_dump()))).layer() == layer


def test_a_fight_of_format_1_opens_whole(tmp_path):
    kinds = {step["step"] for step in json.loads(FIXTURE.read_bytes())["log"]}
    assert kinds == {"roll", "choice", "target", "set", "distance", "add", "remove", "auto", "dice"}
    fight = play(resume=shutil.copy(FIXTURE, tmp_path))
    assert [(one.name, one.state, one.pools["health"].now, one.place) for one in fight.fighters] == [
        ("Ann", "standing", 6, 0),
        ("Thug 1", "removed", 4, 1),
        ("Thug 2", "standing", 1, 1),
        ("Ogre", "standing", 20, 3),
    ]
    assert (fight.round, fight.question.who, fight.question.faces) == (2, "Ann", (5,))


def edited(change):
    def damage(text):
        data = json.loads(text)
        change(data)
        return json.dumps(data).encode()

    return damage


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "not whole JSON"),
        (lambda text: b"", "not whole JSON"),
        (lambda text: b"\xff\x00\x9c" * 9, "not whole JSON"),
        (lambda text: b"[" * 100_000, "not whole JSON"),
        (lambda text: b"[1]", '"format": 2'),
        (edited(lambda data: data.update(format=3)), "Upgrade Quintain"),
        (edited(lambda data: data.pop("log")), '"log" is missing'),
        (edited(lambda data: data.update(distance="far")), '"distance" cannot be'),
        (edited(lambda data: data.update(rounds=0)), "1 or more"),
        (edited(lambda data: data.update(a=["Clubb"])), "Clubb"),
        (edited(lambda data: data["log"][0].update(option="move")), 'Step 1 .* "move" is not open'),
        (edited(lambda data: data["log"][1].update(faces=[21])), "Step 2 .* not 21"),
        (edited(lambda data: data["log"].reverse()), "Step 1 .* No roll is wanted"),
        (edited(lambda data: data["log"].append({"step": "remove", "fighter": 5})), "no fighter number 5"),
        (edited(lambda data: data["log"].append({"step": "fly"})), "fly"),
        (edited(lambda data: data["pack"][0]["text"].update({"fight.rules": "def ("})), "fight.rules"),
        (edited(lambda data: data["pack"][0].update(base64={"x.xlsx": "?"})), "file of its pack"),
        (edited(lambda data: data["pack"][0].pop("text")), "format = 2"),
    ],
)
def test_a_damaged_save_names_the_cause_and_is_left_alone(fight, damage, cause):
    damaged = damage(fight.path.read_bytes())
    fight.path.write_bytes(damaged)
    with pytest.raises(QuintainError, match=f"fight.json: .*left as it is.*{cause}"):
        play(resume=True)
    assert fight.path.read_bytes() == damaged


def test_a_new_fight_never_overwrites(fight, tmp_path):
    saved = fight.path.read_bytes()
    with pytest.raises(QuintainError, match="exists already"):
        play(tmp_path / "brawl", "Club", "Club", save=fight.path)
    assert fight.path.read_bytes() == saved
    paths = [play(tmp_path / "brawl", "Club", "Club").path for _ in range(3)]
    assert sorted(saved_fights()) == sorted(set(paths))


def test_a_file_that_another_process_has_changed_is_left_alone_and_the_step_is_kept(fight, tmp_path):
    play(resume=fight.path).answer(4)
    theirs = fight.path.read_bytes()
    with pytest.raises(NotSavedError, match="Something else has changed"):
        fight.answer(3)
    fight.save(tmp_path / "mine.json")
    assert fight.path.with_name("fight.json").read_bytes() == theirs
    assert play(resume=True).fighters[1].pools["health"].now == 7


def test_a_fight_that_cannot_start_leaves_no_file(tmp_path):
    with pytest.raises(QuintainError, match="Nobody is that strong"):
        play(write_brawl(tmp_path), "Club, body=9", "Club")
    assert saved_fights() == []


@pytest.mark.parametrize(
    ("resume", "message"),
    [(True, "no saved fight to resume"), ("absent.json", "no saved fight at"), (".", "not a file")],
)
def test_nothing_to_resume(resume, message):
    with pytest.raises(QuintainError, match=message):
        play(resume=resume)


def test_resuming_takes_new_dice_but_not_new_terms(fight):
    with pytest.raises(QuintainError, match="Leave out -a and --distance"):
        play(a="Club", distance=3, resume=True)
    assert play(resume=True, dice="auto", auto="both").winner in ("a", "b")
