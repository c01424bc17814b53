"""Compiles a subroutine only as far as the kernels that link it need.

numba would optimise every function together with all that it calls, and make machine code of the
whole. So code ten calls deep would be compiled ten times. Here that is done once, in the kernel.
"""

from operator import attrgetter
from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler, registry

_new_pass_manager = llvm.create_new_module_pass_manager


class SubroutineCompiler(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkOnly(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _LinkOnly(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """Keeps the functions for callers to link, and leaves none to become machine code."""
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = llvm.Linkage.linkonce_odr  # It may be dropped if unused.
        self._shared_module = self._final_module.clone()  # This is what numba links into callers.
        passes = _new_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(self._final_module, self._codegen._pass_builder())


# A missing name must raise on import, so that `decorators` can fall back to plain numba.
_probe = _LinkOnly(registry.cpu_target.target_context.codegen(), "probe")
attrgetter("_final_module", "_shared_module", "_codegen._pass_builder")(_probe)
