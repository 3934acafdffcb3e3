"""The arithmetic, in decimal, with its working."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

# Those with two operands take the base second: the earlier figure, the whole or the divisor.
Operation = Literal[
    "look_up", "change", "difference", "percent_change", "share", "ratio", "sum", "average", "largest", "smallest"
]

DECIMALS = 2
SMALL_DIGITS = 3  # that a quotient below 1 keeps


def result_of(operation: Operation, values: Sequence[Decimal]) -> Decimal | None:
    """None where it would divide by zero."""
    first = values[0]
    base = values[-1]
    match operation:
        case "look_up":
            return first
        case "largest":
            return max(values)
        case "smallest":
            return min(values)
        case "sum":
            return sum(values, Decimal(0))
        case "average":
            return _rounded(sum(values, Decimal(0)) / len(values))
        case "change" | "difference":
            return first - base
        case _ if not base:
            return None
        case "percent_change":
            return _rounded((first - base) / abs(base) * 100)  # so that a smaller loss is a rise
        case "share":
            return _rounded(first / base * 100)
        case "ratio":
            return _rounded(first / base)


def working(operation: Operation, operands: Sequence[str], *, base: str) -> str:
    """`base` is the last operand without its name or sign, for where it is used again."""
    match operation:
        case "look_up":
            return operands[0]
        case "largest":
            return f"max({'; '.join(operands)})"
        case "smallest":
            return f"min({'; '.join(operands)})"
        case "sum":
            return " + ".join(operands)
        case "average":
            return f"({' + '.join(operands)}) ÷ {len(operands)}"
        case "change" | "difference":
            return " − ".join(operands)
        case "percent_change":
            return f"({' − '.join(operands)}) ÷ {base} × 100"
        case "share":
            return f"{' ÷ '.join(operands)} × 100"
        case "ratio":
            return " ÷ ".join(operands)


def _rounded(value: Decimal) -> Decimal:
    decimals = max(DECIMALS, SMALL_DIGITS - 1 - value.adjusted())
    return value.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP).normalize() if value else Decimal(0)


def figure_text(value: Decimal) -> str:
    return f"{value + 0:,f}".replace("-", "−")  # adding 0 takes the sign off a negative zero
