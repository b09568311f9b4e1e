"""Eight floats in one register, so that a kernel weighs eight conditions at once.

LLVM turns each operation into the widest instructions that the machine has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from symbolic_models.base.kernels import inlined, instruction

WIDTH = 8
Lanes = Any  # in annotations

_REALS = ir.VectorType(ir.DoubleType(), WIDTH)
_WORDS = ir.VectorType(ir.IntType(64), WIDTH)
_TWO_TO_52 = 0x4330_0000_0000_0000  # the bits of that float


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _REALS))


def _spread(builder: Any, value: Any, vector: Any = _REALS) -> Any:
    """A number in every lane. Lanes stay as they are."""
    if value.type == vector:
        return value
    first = builder.insert_element(vector(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _address(context: Any, builder: Any, kind: Any, arguments: Any, vector: Any) -> Any:
    array, offset = arguments[:2]
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def _operand(kind: Any) -> Any:
    return _lanes if kind == _lanes else types.float64


def _define_operator(symbol: Callable[..., Any], instruction: str) -> None:
    def emit(_: Any, builder: Any, __: Any, operands: Any) -> Any:
        return getattr(builder, instruction)(*(_spread(builder, each) for each in operands), flags=("contract",))

    type_callable(symbol)(lambda _: lambda left, right: _lanes if _lanes in (left, right) else None)
    for operands in (_lanes, _lanes), (_lanes, types.float64), (types.float64, _lanes):
        lower_builtin(symbol, *operands)(emit)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")


@instruction
def spread(_: Any, value: Any) -> Any:
    return _lanes(types.float64), lambda _, builder, __, arguments: _spread(builder, arguments[0])


@instruction
def load(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments, _REALS), align=8)

    return _lanes(array, types.int64), emit


@instruction
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, array, arguments, _REALS), align=8)

    return types.void(array, types.int64, _lanes), emit


@instruction
def common(_: Any, words: Any, offset: Any, mask: Any) -> Any:
    """How many bits each of the eight words at `offset` has in common with `mask`."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        loaded = builder.load(_address(context, builder, words, arguments, _WORDS), align=8)
        popcount = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_WORDS, [_WORDS]), "llvm.ctpop.v8i64")
        counts = builder.call(popcount, [builder.and_(loaded, _spread(builder, arguments[2], _WORDS))])
        # Few machines convert 64-bit lanes to floats, but all can write them into the low bits of 2^52.
        raised = builder.bitcast(builder.or_(counts, _WORDS([_TWO_TO_52] * WIDTH)), _REALS)
        return builder.fsub(raised, _REALS([2.0**52] * WIDTH))

    return _lanes(words, types.int64, types.uint64), emit


@instruction
def swap_bits(_: Any, words: Any, upper: Any, lower: Any, shift: Any, mask: Any) -> Any:
    """Exchange the bits under `mask << shift` of the eight words at `upper` with those under `mask` at `lower`."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        places = [_address(context, builder, words, (arguments[0], offset), _WORDS) for offset in arguments[1:3]]
        a, b = (builder.load(place, align=8) for place in places)
        by, under = (_spread(builder, each, _WORDS) for each in arguments[3:])
        changed = builder.and_(builder.xor(builder.lshr(a, by), b), under)
        builder.store(builder.xor(a, builder.shl(changed, by)), places[0], align=8)
        builder.store(builder.xor(b, changed), places[1], align=8)

    return types.void(words, types.int64, types.int64, types.int64, types.uint64), emit


@instruction
def least(_: Any, left: Any, right: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        a, b = (_spread(builder, each) for each in arguments)
        return builder.select(builder.fcmp_ordered("<", a, b), a, b)

    return _lanes(_operand(left), _operand(right)), emit


@instruction
def at_most(_: Any, left: Any, right: Any) -> Any:
    """A bit for each lane where `left <= right`."""

    def emit(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        holds = builder.fcmp_ordered("<=", *(_spread(builder, each) for each in arguments))
        return builder.zext(builder.bitcast(holds, ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(_operand(left), _operand(right)), emit


@inlined
def excess(left: Lanes, right: Lanes) -> Lanes:
    """`left - right`, or 0 where that is negative."""
    return left - least(left, right)
