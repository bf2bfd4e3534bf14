"""How far an approximate instruction's result may lie from the card's.

The card's tables are not published, so the simulator gives the nearest value to the exact result. The bounds are those
of NVIDIA's PTX manual, plus the half unit of that rounding.
"""

import math
import struct
from typing import NamedTuple


class Bound(NamedTuple):
    units: float = 0  # In the last place.
    relative: float = 0
    absolute: float = 0


BOUNDS = {
    "rcp.f32": Bound(units=1),
    "sqrt.f32": Bound(relative=2**-23),
    "rsqrt.f32": Bound(relative=2**-22.9),
    "ex2.f32": Bound(units=2),
    "lg2.f32": Bound(relative=2**-22, absolute=2**-22),
    "sin.f32": Bound(absolute=2**-20.5),
    "cos.f32": Bound(absolute=2**-20.5),
    "tanh.f32": Bound(relative=2**-11),
    "div.f32": Bound(units=2),
    "tanh.f16": Bound(absolute=2**-10.987),
    "ex2.f16": Bound(relative=2**-9.9),
    # The manual gives no bound for these. With `.ftz` they yield only the upper word, and get two units of that.
    "rcp.ftz.f64": Bound(units=2**33),
    "rsqrt.ftz.f64": Bound(units=2**33),
    "rsqrt.f64": Bound(units=1),
}
FORMATS = {"f16": "<e", "f32": "<f", "f64": "<d"}


def value_of(bits: int, kind: str) -> float:
    layout = FORMATS[kind]
    value: float = struct.unpack(layout, bits.to_bytes(struct.calcsize(layout), "little"))[0]
    return value


def is_within_bound(opcode: str, cards_bits: int, our_bits: int) -> bool:
    """`opcode` is spelled in full: "rcp.approx.ftz.f32". Infinities and NaNs have to be equal."""
    name, *modifiers, kind = opcode.split(".")
    cards, ours = value_of(cards_bits, kind), value_of(our_bits, kind)
    if not (math.isfinite(cards) and math.isfinite(ours)):
        return cards_bits == our_bits
    bound = BOUNDS[f"{name}.ftz.{kind}" if kind == "f64" and "ftz" in modifiers else f"{name}.{kind}"]
    unit = abs(ours - value_of(our_bits ^ 1, kind))
    return abs(cards - ours) <= max(bound.units * unit, bound.relative * abs(ours), bound.absolute) + unit / 2
