"""Processor instructions that Numba has no functions for. Only kernels can call them."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

BLOCK = 4


def _count_ones(typing: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), emit


def _lowest_one(typing: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.int64), emit


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        for_reading, keep_close, as_data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, for_reading, keep_close, as_data])
        return context.get_dummy_value()

    return types.void(array, types.int64), emit


def _copy_block(typing: Any, source: Any, start: Any, target: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def address(array: Any, value: Any, index: Any) -> Any:
            data = context.make_array(array)(context, builder, value).data
            block = ir.VectorType(ir.IntType(64), BLOCK)
            return builder.bitcast(builder.gep(data, [index]), block.as_pointer())

        block = builder.load(address(source, *arguments[:2]), align=8)
        builder.store(block, address(target, *arguments[2:]), align=8)
        return context.get_dummy_value()

    return types.void(source, types.int64, target, types.int64), emit


count_ones: Callable[[int], int] = intrinsic(_count_ones)  # How many bits are set.
lowest_one: Callable[[int], int] = intrinsic(_lowest_one)  # The place of the lowest set bit.
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)  # Starts to load `array[index]`.
# Copies `BLOCK` words from a place in one array to a place in another.
copy_block: Callable[[Any, int, Any, int], None] = intrinsic(_copy_block)
signed: Callable[[Any], int] = cast(Any, np.int64)  # Numba's `int` leaves a value unsigned.
unsigned: Callable[[Any], int] = cast(Any, np.uint64)  # Skips the test for a negative index.
