import errno
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from quintain import storage
from quintain.errors import QuintainError
from quintain.storage import data_folder, locked, write_whole

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@pytest.mark.parametrize("data", ["é\r\nb\n", "é\r\nb\n".encode()])
def test_the_data_arrives_unchanged_in_a_new_folder(tmp_path, data):
    write_whole(tmp_path / "new" / "out.txt", data)
    assert [path.read_bytes() for path in (tmp_path / "new").iterdir()] == ["é\r\nb\n".encode()]


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_whole(tmp_path / "out.txt", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(QuintainError, match=r"out\.txt. cannot be written: No space left on device\."):
        write_whole(tmp_path / "out.txt", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", [".", "file/inside", "x" * 300, "nul\0"])
def test_an_impossible_place_is_our_own_error(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(QuintainError, match="cannot be written"):
        write_whole(tmp_path / name, "data")


@posix
def test_permissions_are_ordinary_or_kept(tmp_path):
    ordinary, out = tmp_path / "ordinary", tmp_path / "out"
    ordinary.touch()
    write_whole(out, "one")
    assert out.stat().st_mode == ordinary.stat().st_mode
    out.chmod(0o640)
    write_whole(out, "two")
    assert out.stat().st_mode & 0o777 == 0o640


@posix
def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    write_whole(tmp_path / "link", "data")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "data"


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor(1) as threads:
        read = threads.submit((tmp_path / "pipe").read_text)
        write_whole(tmp_path / "pipe", "data")
    assert read.result() == "data"
    assert (tmp_path / "pipe").is_fifo()


def test_the_data_folder_can_be_moved(tmp_path, monkeypatch):
    monkeypatch.delenv("QUINTAIN_DATA", raising=False)
    assert data_folder().name == "quintain"
    monkeypatch.setenv("QUINTAIN_DATA", str(tmp_path))
    assert data_folder() == tmp_path


def test_what_a_killed_writer_leaves_is_removed_by_a_later_one(tmp_path):
    script = "import os, sys, quintain.storage as s; os.fsync = lambda _: os._exit(9); s.write_whole(sys.argv[1], 'x')"
    subprocess.run([sys.executable, "-c", script, tmp_path / "out"], check=False)
    (draft,) = tmp_path.iterdir()
    write_whole(tmp_path / "out", "one")
    assert draft.exists()  # Its writer might still be at work.
    (tmp_path / ".theirs.tmp").touch()
    for path in tmp_path.iterdir():
        os.utime(path, (time.time() - 100,) * 2)
    write_whole(tmp_path / "other", "two")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".theirs.tmp", "other", "out"]


@pytest.fixture
def open_elsewhere(monkeypatch):
    """Makes so many renamings fail as they do on Windows."""
    refusals, replace = [], Path.replace

    def refusing(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    error = PermissionError(errno.EACCES, "Access is denied")
    error.winerror = 5
    monkeypatch.setattr(Path, "replace", refusing)
    return lambda times: refusals.extend([error] * times)


def test_a_file_that_is_briefly_open_elsewhere_is_waited_for(tmp_path, open_elsewhere):
    open_elsewhere(3)
    write_whole(tmp_path / "out", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]


def test_a_file_that_stays_open_elsewhere_is_left_as_it_is(tmp_path, open_elsewhere, monkeypatch):
    write_whole(tmp_path / "out", "old")
    open_elsewhere(1000)
    monkeypatch.setattr(storage, "_PATIENCE", 0.05)
    with pytest.raises(
        QuintainError, match=r"out. cannot be written: Another program has it open, or it is protected\."
    ):
        write_whole(tmp_path / "out", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_lock_keeps_out_another_process_until_its_holder_is_killed(tmp_path, monkeypatch):
    script = "import sys, quintain.storage as s\nwith s.locked(s.Path(sys.argv[1])): print(flush=True); input()"
    command = [sys.executable, "-c", script, tmp_path / "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with monkeypatch.context() as patched:
            patched.setattr(storage, "_PATIENCE", 0.05)
            with (
                pytest.raises(QuintainError, match="is busy: another program has been saving"),
                locked(tmp_path / "out"),
            ):
                pass
        holder.kill()
    with locked(tmp_path / "out"):
        assert list(tmp_path.iterdir()) == []
