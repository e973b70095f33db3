"""From a kernel's function to an object file, which needs nothing but Python and the C library."""

from llvmlite import binding as llvm
from numba import types

from packer.native import target
from packer.native.callees import AnyFunction
from packer.native.compiler.entry import entry_of
from packer.native.compiler.translation import new_library, translated

_OF_NUMBAS_RUNTIME = ("numba", "NRT_", "_ZN5numba")


def machine_code(function: AnyFunction, numba_types: tuple[types.Type, ...]) -> bytes:
    """The build of a kernel for arguments of these types."""
    kernel = translated(function, numba_types)
    library = new_library(function.__name__)
    library.add_ir_module(entry_of(kernel))
    library.add_linking_library(kernel.library)
    library.finalize()
    module: llvm.ModuleRef = library._final_module
    machine = target.target_machine()
    _optimise(module, machine)
    for symbol in (*module.functions, *module.global_variables):
        is_foreign = symbol.is_declaration or symbol.name.startswith("numba.dynamic")
        assert not (is_foreign and symbol.name.startswith(_OF_NUMBAS_RUNTIME)), (
            f"{function.__name__} needs {symbol.name}, which is lost with this process"
        )
    return machine.emit_object(module)


def _optimise(module: llvm.ModuleRef, machine: llvm.TargetMachine) -> None:
    """Inline all functions into the entry, drop them, and optimise what is left."""
    for function in module.functions:
        if not function.is_declaration and function.name != target.ENTRY_NAME:
            function.linkage = llvm.Linkage.internal
    for variable in module.global_variables:
        if not variable.is_declaration:
            variable.linkage = llvm.Linkage.internal
    options = llvm.create_pipeline_tuning_options(speed_level=target.SPEED_LEVEL)
    options.loop_vectorization = True
    options.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
