"""What kernels are made of: the compiler's options, bare pointers, plain loops and SIMD vectors.

A vector holds eight floats, and ``+``, ``-``, ``*`` and ``/`` work on it lane by lane. In the
functions on vectors, an argument ``i`` stands for the eight items from ``i`` on. The instructions
are portable LLVM, so they become AVX, SSE or NEON as the machine allows.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from shaizhong.solver._kernel_cache import compiled
from shaizhong.solver._search.tables import LANES

_F = TypeVar("_F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"fastmath": True, "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: _F) -> _F:
    """Compile a function that allocates nothing and runs without the interpreter's lock."""
    return compiled(function, **_OPTIONS)


def inlined(function: _F) -> _F:
    """Compile a function into each kernel that calls it."""
    options = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True, "error_model": "numpy"}
    return cast(_F, numba.njit(function, **options))


#: Wrap a constant in this, or Numba compiles each function that is given it once more, for it.
whole: Callable[[int], int] = numba.intp


def _intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function of types, which gives a signature and a generator of LLVM."""
    return cast(Callable[..., Any], intrinsic(function))


def _instruction(returns: Any, *takes: Any) -> Callable[[Any], Callable[..., Any]]:
    """Make an intrinsic of a function from a builder and LLVM values to an LLVM value."""

    def decorate(emit: Any) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            builder.has_avx2 = "+avx2" in context.codegen().magic_tuple()[2]
            given = zip(cgutils.unpack_tuple(builder, arguments[0]), signature.args[0], strict=True)
            pairs = zip(given, takes, strict=True)
            return emit(builder, *(context.cast(builder, *pair, kind) for pair, kind in pairs))

        def typed(_typing: Any, *kinds: Any) -> Any:
            return returns(numba.types.StarArgTuple.from_types(kinds)), generate

        typed.__name__ = emit.__name__
        return _intrinsic(typed)

    return decorate


@_intrinsic
def at(_typing: Any, array: Any, *indices: Any) -> Any:
    """A bare pointer to an item or a row of an array. Most loops here run over a few hands, and
    slices and checks for negative indices would cost more than the work.

    For a named tuple of arrays, it gives the same named tuple of pointers.
    """
    kinds = numba.types.StarArgTuple.from_types(indices)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given = zip(cgutils.unpack_tuple(builder, arguments[1]), kinds, strict=True)
        place = [context.cast(builder, index, kind, numba.intp) for index, kind in given]

        def pointer(kind: Any, value: Any) -> Any:
            rest = [cgutils.intp_t(0)] * (kind.ndim - len(place))
            struct = context.make_array(kind)(context, builder, value)
            return cgutils.get_item_pointer(context, builder, kind, struct, place + rest)

        if isinstance(array, numba.types.Array):
            return pointer(array, arguments[0])
        pointers = map(pointer, array, cgutils.unpack_tuple(builder, arguments[0]))
        return context.make_tuple(builder, signature.return_type, list(pointers))

    if isinstance(array, numba.types.Array):
        is_record = isinstance(array.dtype, numba.types.Record)  # which is a pointer already
        item = array.dtype if is_record else numba.types.CPointer(array.dtype)
        return item(array, kinds), generate
    rows = [numba.types.CPointer(row.dtype) for row in array]
    return numba.types.BaseTuple.from_types(rows, array.instance_class)(array, kinds), generate


@_intrinsic
def prefetch(_typing: Any, _i: Any, *rows: Any) -> Any:
    """Start to bring item ``i`` of each row into the cache. It may be past the row's end."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for row in cgutils.unpack_tuple(builder, arguments[1]):
            address = _pointer(builder, row, arguments[0], cgutils.int8_t)
            builder.call(function, [address, _INT(0), _INT(3), _INT(1)])

    return numba.void(numba.intp, numba.types.StarArgTuple.from_types(rows)), generate


_COUNTER = numba.types.CPointer(numba.int64)


@_instruction(numba.int64, _COUNTER)
def read_counter(builder: Any, counter: Any) -> Any:
    """A shared counter's value. All that was written before it was raised can then be read."""
    return builder.load_atomic(counter, "acquire", 8)


@_instruction(numba.boolean, _COUNTER, numba.int64)
def increment_if(builder: Any, counter: Any, expected: Any) -> Any:
    """Add one to a shared counter if it has this value, and return whether it had."""
    raised = builder.add(expected, expected.type(1))
    outcome = builder.cmpxchg(counter, expected, raised, "acq_rel", "acquire")
    return builder.extract_value(outcome, 1)


class _StepsType(numba.types.SimpleIteratorType):  # type: ignore[misc]
    pass


_STEPS = _StepsType("steps", numba.intp)


@register_model(_StepsType)
class _StepsModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        index = numba.types.EphemeralPointer(numba.intp)
        super().__init__(manager, kind, [("at", index), ("stop", numba.intp), ("by", numba.intp)])


@_intrinsic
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


_FUSED = ("contract",)
_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTS = ir.VectorType(_INT, LANES)
_BYTES = ir.VectorType(ir.IntType(8), LANES)


class _LanesType(numba.types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def _arithmetic(operation: Any, name: str) -> None:
    def result_type(left: Any, right: Any) -> Any:
        return _LANES if left == right == _LANES else None

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return getattr(builder, name)(*arguments, flags=_FUSED)

    type_callable(operation)(lambda _context: result_type)
    lower_builtin(operation, _LanesType, _LanesType)(generate)


for _operation in ("add", "sub", "mul", "truediv"):
    for _name in (_operation, f"i{_operation}"):
        _arithmetic(getattr(operator, _name), "f" + _operation[-3:])


_ROW = numba.types.CPointer(numba.float32)
_INDEX_ROW = numba.types.CPointer(numba.uint16)
_BYTE_ROW = numba.types.CPointer(numba.uint8)


@_instruction(_LANES, numba.float32)
def splat(builder: Any, number: Any) -> Any:
    """The number in every lane."""
    return _splat(builder, number)


@_instruction(_LANES, _ROW, numba.intp)
def load(builder: Any, row: Any, i: Any) -> Any:
    return _load(builder, row, i, _FLOATS)


@_instruction(numba.void, _ROW, numba.intp, _LANES)
def store(builder: Any, row: Any, i: Any, lanes: Any) -> None:
    builder.store(lanes, _pointer(builder, row, i, _FLOATS), align=4)


@_instruction(numba.void, _BYTE_ROW, numba.intp, _LANES)
def store_bytes(builder: Any, row: Any, i: Any, lanes: Any) -> None:
    """Store whole numbers under 256."""
    small = builder.trunc(builder.fptosi(lanes, _INTS), _BYTES)
    builder.store(small, _pointer(builder, row, i, _BYTES), align=1)


@_instruction(_LANES, _ROW, _INDEX_ROW, numba.intp)
def gather(builder: Any, row: Any, indices: Any, i: Any) -> Any:
    """``row[indices[i]]``"""
    lanes = _FLOATS(ir.Undefined)
    for lane in range(LANES):
        item = builder.load(builder.gep(row, [_index(builder, indices, i, lane)]))
        lanes = builder.insert_element(lanes, item, _INT(lane))
    return lanes


@_instruction(numba.void, _ROW, _INDEX_ROW, numba.intp, _LANES)
def scatter(builder: Any, row: Any, indices: Any, i: Any, lanes: Any) -> None:
    """``row[indices[i]] = lanes``"""
    for lane in range(LANES):
        item = builder.gep(row, [_index(builder, indices, i, lane)])
        builder.store(builder.extract_element(lanes, _INT(lane)), item)


@_instruction(numba.void, _ROW, _INDEX_ROW, numba.intp, _LANES)
def scatter_add(builder: Any, row: Any, indices: Any, i: Any, lanes: Any) -> None:
    """``row[indices[i]] += lanes``"""
    for lane in range(LANES):
        item = builder.gep(row, [_index(builder, indices, i, lane)])
        term = builder.extract_element(lanes, _INT(lane))
        builder.store(builder.fadd(builder.load(item), term), item)


@_instruction(_LANES, _LANES, _BYTE_ROW, numba.intp)
def look_up(builder: Any, table: Any, counts: Any, i: Any) -> Any:
    """``table[counts[i]]``"""
    indices = builder.zext(_load(builder, counts, i, _BYTES), _INTS)
    if builder.has_avx2:
        kind = ir.FunctionType(_FLOATS, [_FLOATS, _INTS])
        permute = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.permps")
        return builder.call(permute, [table, indices])
    lanes = _FLOATS(ir.Undefined)
    for lane in map(_INT, range(LANES)):
        item = builder.extract_element(table, builder.extract_element(indices, lane))
        lanes = builder.insert_element(lanes, item, lane)
    return lanes


@_instruction(_LANES, _ROW, _BYTE_ROW, _ROW, numba.intp)
def showdown(builder: Any, payoff: Any, counts: Any, reach: Any, i: Any) -> Any:
    """Lane ``mine`` is the sum of ``reach[i] * payoff[mine + counts[i]]`` over eight hands."""
    theirs = [_index(builder, counts, i, lane) for lane in range(LANES)]
    return _weigh_windows(builder, payoff, theirs, reach, i)


@_instruction(_LANES, _ROW, _BYTE_ROW, _INDEX_ROW, _ROW, numba.intp)
def showdown_by_hand(builder: Any, payoff: Any, counts: Any, hands: Any, reach: Any, i: Any) -> Any:
    """The same, where the counts are ``counts[hands[i]]``."""
    theirs = [_index(builder, counts, _index(builder, hands, i, lane), 0) for lane in range(LANES)]
    return _weigh_windows(builder, payoff, theirs, reach, i)


@_instruction(_LANES, _LANES, _LANES, _LANES, _LANES)
def if_above(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), then, otherwise)


@_instruction(_LANES, _LANES, _LANES)
def maximum(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@_instruction(numba.boolean, _LANES, _LANES)
def any_above(builder: Any, left: Any, right: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered(">", left, right), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def _weigh_windows(builder: Any, payoff: Any, starts: Any, reach: Any, i: Any) -> Any:
    terms = []
    for lane, start in enumerate(starts):
        weight = _splat(builder, builder.load(builder.gep(reach, [builder.add(i, i.type(lane))])))
        terms.append(builder.fmul(weight, _load(builder, payoff, start, _FLOATS), flags=_FUSED))
    while len(terms) > 1:
        terms.append(builder.fadd(terms.pop(0), terms.pop(0), flags=_FUSED))
    return terms[0]


def _splat(builder: Any, number: Any) -> Any:
    one = builder.insert_element(_FLOATS(ir.Undefined), number, _INT(0))
    return builder.shuffle_vector(one, one, _INTS([0] * LANES))


def _pointer(builder: Any, row: Any, i: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(row, [i]), kind.as_pointer())


def _load(builder: Any, row: Any, i: Any, kind: Any) -> Any:
    return builder.load(_pointer(builder, row, i, kind), align=1)


def _index(builder: Any, row: Any, i: Any, lane: int) -> Any:
    return builder.zext(builder.load(builder.gep(row, [builder.add(i, i.type(lane))])), i.type)
