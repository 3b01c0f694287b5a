"""LLVM for this machine: its target, and engines that hold code which can be called."""

from functools import cache
from threading import Lock
from typing import Any

import llvmlite.binding as llvm

from quintain.errors import QuintainError

_COMPILING = Lock()


@cache
def _target() -> Any:
    try:
        llvm.check_jit_execution()
    except OSError:
        raise QuintainError(
            "This system does not let Python run machine code that it has made, which duels and sampled fights need. "
            "A security policy, such as SELinux's, is the likely cause: allow executable memory for Python."
        ) from None
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple())


@cache
def host_processor() -> tuple[str, str]:
    """The name and the features of this processor."""
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        return "", ""


def target_machine(optimised: bool) -> Any:
    """Optimised code uses all that this processor has."""
    name, features = host_processor() if optimised else ("", "")
    return _target().create_target_machine(name, features, opt=3 if optimised else 0, jit=True)


def parse_module(text: str, machine: Any) -> Any:
    # In the shared context: one of its own could be collected before the engine that still needs it.
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    return module


def optimise(module: Any, machine: Any, level: int) -> None:
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=level))
    manager = passes.getModulePassManager()
    try:
        manager.run(module, passes)
    finally:
        # llvmlite's `close` finds an empty `_dispose` first, and so would never free the passes.
        llvm.NewPassManager._dispose(manager)
        manager.detach()


def load_text(text: str, level: int = 0) -> Any:
    """An engine with the code, optimised at that level. It owns the code, and must live as long as that is called."""
    with _COMPILING:
        machine = _target().create_target_machine(opt=2 if level else 0, jit=True)
        module = parse_module(text, machine)
        if level:
            optimise(module, machine, level)
        engine = llvm.create_mcjit_compiler(module, machine)
        engine.finalize_object()
    return engine


def load_object(code: bytes) -> Any:
    engine = load_text("")
    with _COMPILING:
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
    return engine
