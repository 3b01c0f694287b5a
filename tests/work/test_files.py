import errno
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from quintain.errors import QuintainError
from quintain.storage import data_folder, write_whole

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
