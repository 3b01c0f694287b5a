"""LLVM for this machine: its target, and engines that hold code which can be called."""

from functools import cache
from typing import Any

import llvmlite.binding as llvm

from quintain.runtime.native.kernel import _COMPILING, _target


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
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    return module


def optimise(module: Any, machine: Any, level: int) -> None:
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=level))
    passes.getModulePassManager().run(module, passes)


def load_text(text: str, optimised: bool = False) -> Any:
    with _COMPILING:
        machine = target_machine(optimised)
        module = parse_module(text, machine)
        if optimised:
            optimise(module, machine, 1)
        engine = llvm.create_mcjit_compiler(module, machine)
        engine.finalize_object()
    return engine


def load_object(code: bytes) -> Any:
    engine = load_text("")
    with _COMPILING:
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
    return engine
