"""From a Python function to LLVM's instructions, by Numba's typing and lowering alone.

Left to itself, Numba optimises every function and makes machine code of it, and then does the same
again in each caller. Here nothing is optimised until a kernel is whole (see machine_code.py).
"""

import collections
import functools
from collections.abc import Hashable, Sequence
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, typed_passes, untyped_passes
from numba.core import ir as numba_ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.lowering import Lower
from numba.core.registry import cpu_target
from numba.core.typing.templates import Signature

from packer.native.callees import AnyFunction
from packer.native.compiler.arguments import body_of, make_callees_known
from packer.native.compiler.primitives import Site, any_operands, register
from packer.native.target import CHECKS


class _Instructions(JITCodeLibrary):
    """The instructions of a function and of all that it calls, just as they were written."""

    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _QuickLower(Lower):
    """Numba's lowering, without three detours."""

    def init(self) -> None:
        """Use an argument that is never assigned to as it is, not by way of a variable in memory.

        Otherwise each use of a large named tuple loads all its fields, and LLVM must weed them out.
        """
        super().init()
        blocks = self.func_ir.blocks.values()
        assignments = [each for block in blocks for each in block.find_insts(numba_ir.Assign)]
        times_assigned = collections.Counter(each.target.name for each in assignments)
        for each in assignments:
            if isinstance(each.value, numba_ir.Arg) and times_assigned[each.target.name] == 1:
                self._singly_assigned_vars.add(each.target.name)

    def alloca_lltype(self, name: str, layout: ir.Type, datamodel: object = None) -> ir.Value:
        """Make room for a variable, and do not work out its size for a debugger."""
        return cgutils.alloca_once(self.builder, layout, name=name)

    def lower_binop(
        self, numba_type: types.Type, expression: Any, operator: AnyFunction
    ) -> ir.Value:
        """Do not search for special code for constant operands. LLVM folds those anyway."""
        context, builder = self.context, self.builder
        signature = self.fndesc.calltypes[expression]
        operands = self.fold_call_args(None, signature, [expression.lhs, expression.rhs], None, {})
        function = _TYPER.resolve_value_type(operator)
        emit = context.get_function(
            function, _TYPER.resolve_function_type(function, signature.args, {})
        )
        return context.cast(builder, emit(builder, operands), signature.return_type, numba_type)


class _RememberingTyper:
    """Numba's typing context, which works out the signature of each call only once."""

    def __init__(self) -> None:
        self._signatures: dict[Hashable, Signature] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(cpu_target.typing_context, name)

    def resolve_function_type(
        self, function: Hashable, numba_types: Sequence[types.Type], keywords: dict[str, types.Type]
    ) -> Signature | None:
        call = (function, tuple(numba_types), tuple(dict(keywords).items()))
        if self._signatures.get(call) is None:
            typer = cpu_target.typing_context
            self._signatures[call] = typer.resolve_function_type(function, numba_types, keywords)
        return self._signatures[call]


_TYPER = _RememberingTyper()


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):
    _name: Any = "packer_lowering"
    lowering_class = _QuickLower


# Those of Numba's passes that plain loops need. The others serve closures, array expressions and
# reference counts.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    _Lowering,
    typed_passes.NoPythonBackend,
)


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[PassManager]:
        passes = PassManager("packer")
        for each in _PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]


def _flags() -> compiler.Flags:
    flags: Any = compiler.Flags()
    flags.nrt = False  # Passing an array costs no reference count, and nothing can allocate.
    flags.error_model = "numpy"  # A division does not test for zero.
    flags.boundscheck = CHECKS
    flags.forceinline = True
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    return flags


def new_library(name: str) -> Any:
    """An empty set of instructions. Its class is private to Numba, and has no declared types."""
    return _Instructions(cpu_target.target_context.codegen(), name)


@functools.cache
def translated(function: AnyFunction, numba_types: tuple[types.Type, ...]) -> Any:
    """Numba's CompileResult of a function for arguments of these types. It has no machine code."""
    make_callees_known(_let_kernels_call)
    return compiler.compile_extra(
        _TYPER,
        cpu_target.target_context,
        function,
        numba_types,
        return_type=None,
        flags=_flags(),
        locals={},
        library=new_library(function.__name__),
        pipeline_class=_Pipeline,
    )


def _let_kernels_call(callee: AnyFunction) -> None:
    def signature_for(*given: types.Type) -> Signature | None:
        numba_types = tuple(map(types.unliteral, given))  # One translation serves every constant.
        body = body_of(callee, numba_types)
        return None if body is None else translated(body, numba_types).signature

    def emit(site: Site, *values: ir.Value) -> ir.Value:
        body = translated(body_of(callee, site.numba_types), tuple(site.numba_types))
        site.context.add_linking_libs([body.library])
        return site.context.call_internal(site.builder, body.fndesc, body.signature, values)

    register(callee, any_operands(callee), signature_for, emit)
