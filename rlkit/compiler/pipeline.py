"""How Numba compiles a plugin's functions: what is converted, what is refused, and how far it is optimised."""

import random
from typing import Any

import llvmlite.binding
import numpy as np
from numba import types
from numba.core import config, ir
from numba.core.codegen import JITCodeLibrary, RuntimeLinker
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.errors import TypingError
from numba.core.ir_utils import get_definition, guard
from numba.core.untyped_passes import IRProcessing
from numba.extending import register_jitable


@register_jitable(forceinline=True)
def _signed(number: Any) -> Any:
    return np.int64(number)


@register_jitable(forceinline=True)
def _real(number: Any) -> Any:
    return np.float64(number)


@register_pass(mutates_CFG=False, analysis_only=False)
class _ConvertAsPython(FunctionPass):
    """Numba's own `int` leaves an unsigned number unsigned, and its `float` refuses True."""

    _name = "rlkit_convert_as_python"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for call in block.find_exprs("call"):
                if isinstance(name := guard(get_definition, state.func_ir, call.func), ir.Global):
                    name.value = _signed if name.value is int else _real if name.value is float else name.value
        return True


def has_mutual_calls(library: Any) -> bool:
    """Helpers that call each other do so through an address, which only this process knows."""
    return any(each.name.startswith(RuntimeLinker.PREFIX) for each in library._final_module.global_variables)


class _ForLinking(JITCodeLibrary):
    """A helper is only ever linked into an entry point, so it needs no machine code of its own."""

    _final_module: Any

    def _optimize_final_module(self) -> None:
        """Tuples are taken apart first. Otherwise LLVM may keep a `Step` in one piece, and count its references."""
        apart = llvmlite.binding.create_new_module_pass_manager()
        apart.add_always_inliner_pass()
        apart.add_sroa_pass()
        apart.add_instruction_combine_pass()
        tuning = llvmlite.binding.create_pipeline_tuning_options(int(config.OPT))
        tuning.loop_vectorization = tuning.loop_unrolling = bool(config.LOOP_VECTORIZE)
        builder = llvmlite.binding.create_pass_builder(self._codegen._tm, tuning)
        usual = builder.getModulePassManager()
        usual.add_refprune_pass()
        for passes in (apart, usual):
            passes.run(self._final_module, builder)
            llvmlite.binding.NewPassManager._dispose(passes)  # llvmlite never frees them by itself
            passes.detach()

    def _finalize_final_module(self) -> None:
        self._finalized, names = True, [each.name for each in self._final_module.global_variables]
        if not has_mutual_calls(self):
            self._finalize_dynamic_globals()
            self._get_module_for_linking()  # keeps a copy
            slots = (f'@"{name}" = common global ptr null' for name in names if "NumbaEnv" in name)
            empty = str(self._codegen._create_empty_module(self.name))
            self._final_module.close()
            self._final_module = llvmlite.binding.parse_assembly("\n".join([empty, *slots]))
        super()._finalize_final_module()


class _Compiler(Compiler):
    depth = 0  # a helper is compiled while its caller is

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.add_pass_after(_ConvertAsPython, IRProcessing)
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        """Optimise little, since all this is inlined and optimised in an entry point. That gives faster code."""
        usual, is_dense = (config.OPT, config.LOOP_VECTORIZE), bool(self.state.flags.fastmath)
        config.OPT = type(config.OPT)(2 if is_dense else min(_Compiler.depth, 1))
        config.LOOP_VECTORIZE = is_dense  # it slows the short loops over moves down, as unrolling does
        self.state.library = _ForLinking(self.state.targetctx.codegen(), function.__qualname__)
        _Compiler.depth += 1
        try:
            result = super().compile_extra(function)
        finally:
            config.OPT, config.LOOP_VECTORIZE = usual
            _Compiler.depth -= 1
        self._refuse_truncation()
        self._refuse_outside_chance()
        return result

    def _refuse_truncation(self) -> None:
        """Numba would cut a float to a whole number without a word, where Python keeps it."""
        known = self.state.typemap
        for block in self.state.func_ir.blocks.values():
            for line in block.find_insts(ir.SetAttr):
                place = self.state.calltypes[line].args[1]
                if isinstance(known[line.value.name], types.Float) and not isinstance(place, types.Float):
                    raise TypingError(f"{line.attr} is given a float, so it must start as 0.0, not as 0", line.loc)

    def _refuse_outside_chance(self) -> None:
        """Numba has a generator of its own behind `random` and `np.random`, which no seed reaches."""
        for block in self.state.func_ir.blocks.values():
            for line in block.find_insts(ir.Assign):
                owner = getattr(getattr(self.state.typemap[line.target.name], "typing_key", None), "__self__", None)
                if isinstance(owner, random.Random | np.random.RandomState):
                    raise TypingError(
                        "it draws chance from random or np.random, which the seed does not reach", line.loc
                    )


# Bounds checks cost little, and turn a plugin's slip into an IndexError.
OPTIONS = {
    "forceinline": True,
    "boundscheck": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": _Compiler,
}
VECTORISED = {
    "forceinline": False,
    "boundscheck": False,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
}
