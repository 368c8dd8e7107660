"""One vector instruction for the walks' innermost step, where Numba would emit eight scalar ones."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

LANES = 8
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


def _add_product(_typing: Any, sums: Any, at: Any, factor: Any, weights: Any, row: Any) -> Any:
    """sums.flat[at : at + LANES] += factor * weights[row], for contiguous float32 arrays. Checks no bounds."""
    if any(array.dtype != types.float32 or array.layout != "C" for array in (sums, factor, weights)):
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def lanes(argument: int, offset: Any) -> Any:
            data = context.make_array(signature.args[argument])(context, builder, values[argument]).data
            return builder.bitcast(builder.gep(data, [offset]), _FLOATS.as_pointer())

        index = values[1].type
        places = lanes(0, values[1]), lanes(2, index(0)), lanes(3, builder.mul(values[4], index(LANES)))
        old, left, right = (builder.load(place, align=4) for place in places)
        builder.store(builder.fadd(old, builder.fmul(left, right)), places[0], align=4)

    return types.void(sums, types.intp, factor, weights, types.intp), emit


add_product: Any = intrinsic(_add_product)
