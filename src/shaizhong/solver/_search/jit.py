"""What the kernels are made of: the compiler's options, bare pointers and plain loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from shaizhong.solver._kernel_cache import enable_caching

_F = TypeVar("_F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy", "_nrt": False}


def kernel(function: _F) -> _F:
    """Compile a function that allocates nothing and runs without the interpreter's lock."""
    compiled = numba.njit(function, no_cfunc_wrapper=True, **_OPTIONS)
    enable_caching(compiled)
    return cast(_F, compiled)


def inlined(function: _F) -> _F:
    """Compile a function into each kernel that calls it."""
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(_F, numba.njit(forceinline=True, **wrappers, **_OPTIONS)(function))


def instruction(function: Callable[..., Any]) -> Callable[..., Any]:
    """A Numba intrinsic: a function of types, which gives a signature and a generator of LLVM."""
    return cast(Callable[..., Any], intrinsic(function))


@instruction
def at(_typing: Any, array: Any, *indices: Any) -> Any:
    """A bare pointer to an item or a row of an array. Most loops here run over a few hands, and
    slices and checks for negative indices would cost more than the work.
    """
    kinds = numba.types.StarArgTuple.from_types(indices)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        given = zip(cgutils.unpack_tuple(builder, arguments[1]), kinds, strict=True)
        place = [context.cast(builder, index, kind, numba.intp) for index, kind in given]
        place += [cgutils.intp_t(0)] * (array.ndim - len(place))
        struct = context.make_array(array)(context, builder, arguments[0])
        return cgutils.get_item_pointer(context, builder, array, struct, place)

    return numba.types.CPointer(array.dtype)(array, kinds), generate


@instruction
def fetch_and_increment(_typing: Any, counter: Any) -> Any:
    """Add one to a counter that threads share, and return what it was."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.atomic_rmw("add", arguments[0], ir.IntType(64)(1), "acq_rel")

    return numba.int64(counter), generate


@instruction
def read_counter(_typing: Any, counter: Any) -> Any:
    """A shared counter's value. All that was written before it was raised can then be read."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(arguments[0], "acquire", 8)

    return numba.int64(counter), generate


@instruction
def increment_if(_typing: Any, counter: Any, _expected: Any) -> Any:
    """Add one to a shared counter if it has this value, and return whether it had."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, old = arguments
        outcome = builder.cmpxchg(address, old, builder.add(old, old.type(1)), "monotonic")
        return builder.extract_value(outcome, 1)

    return numba.boolean(counter, numba.int64), generate


@instruction
def prefetch(_typing: Any, item: Any) -> Any:
    """Start to bring an item into the cache. It may be past the end of its array."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        address, word = builder.bitcast(arguments[0], cgutils.voidptr_t), cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])

    return numba.void(item), generate


class _StepsType(numba.types.SimpleIteratorType):  # type: ignore[misc]
    pass


_STEPS = _StepsType("steps", numba.intp)


@register_model(_StepsType)
class _StepsModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        index = numba.types.EphemeralPointer(numba.intp)
        super().__init__(manager, kind, [("at", index), ("stop", numba.intp), ("by", numba.intp)])


@instruction
def steps(_typing: Any, _stop: Any, _by: Any) -> Any:
    """``range(0, stop, by)``, for a short loop that the compiler must leave as it is. Unrolled, it
    would spend its time mispredicting which of its copies to run.
    """

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        state = context.make_helper(builder, _STEPS)
        state.at = cgutils.alloca_once_value(builder, cgutils.intp_t(0))
        state.stop, state.by = arguments
        return state._getvalue()

    return _STEPS(numba.intp, numba.intp), generate


@lower_builtin("iternext", _StepsType)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_step(context: Any, builder: Any, _signature: Any, arguments: Any, result: Any) -> None:
    state = context.make_helper(builder, _STEPS, arguments[0])
    index = builder.load(state.at)
    result.set_valid(builder.icmp_signed("<", index, state.stop))
    result.yield_(index)
    # Empty assembly hides the next index, and with it the number of turns.
    hidden = ir.FunctionType(index.type, [index.type])
    builder.store(builder.asm(hidden, "", "=r,0", [builder.add(index, state.by)], False), state.at)
