import gc

import llvmlite.binding as llvm
import pytest

from quintain import QuintainError, duel, fight
from quintain.runtime.native import machine

ANSWER = "define i64 @answer() { ret i64 42 }"


def test_optimising_frees_its_passes_once(monkeypatch):
    freed, free = [], llvm.ffi.lib.LLVMPY_DisposeNewModulePassManger
    monkeypatch.setitem(
        llvm.ffi.lib._fntab, "LLVMPY_DisposeNewModulePassManger", lambda passes: freed.append(free(passes))
    )
    for _ in range(3):
        machine.load_text(ANSWER, level=2)
    gc.collect()
    assert len(freed) == 3


@pytest.mark.parametrize("command", [duel, fight])
def test_a_system_that_forbids_machine_code_is_named(command, monkeypatch):
    def forbid():
        raise OSError(13, "cannot allocate executable memory")

    monkeypatch.setattr(llvm, "check_jit_execution", forbid)
    machine._target.cache_clear()
    with pytest.raises(QuintainError, match=r"does not let Python run machine code.*SELinux"):
        command("delvers-deep", "Mace, health=7", "Dagger")
