"""Arithmetic over a parsed expression. Nothing is ever evaluated as Python."""

import ast
import decimal
import math
import operator
import re
import statistics
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from deskhand.middleware.base import Result
from deskhand.protocol.base import DeskhandError
from deskhand.system.schemas import parameters
from deskhand.tools.tool import Tool, Use, says

MAX_LENGTH, DIGITS, SHOWN_DIGITS, MAX_FACTORIAL = 5000, 120, 15, 1000
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "$": "", "€": "", "£": "", "¥": ""})
_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_GROUPED = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+(?![\d,])")
_PERCENT = re.compile(r"(\d+\.?\d*)%(?!\s*[\w(])")


def _floor_divide(a: Decimal, b: Decimal) -> Decimal:
    return (a / b).to_integral_value(decimal.ROUND_FLOOR)  # Decimal's own rounds towards zero


def _factorial(n: Decimal) -> Decimal:
    if n != int(n) or not 0 <= n <= MAX_FACTORIAL:
        raise ValueError(f"factorial takes a whole number from 0 to {MAX_FACTORIAL}")
    return +Decimal(math.factorial(int(n)))


_OPERATORS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: _floor_divide,
    ast.Mod: lambda a, b: a - b * _floor_divide(a, b),
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "ln": Decimal.ln,
    "log": lambda x, base=None: x.ln() if base is None else x.ln() / base.ln(),
    "log10": Decimal.log10,
    "round": lambda x, places=0: x.quantize(Decimal(1).scaleb(-places), decimal.ROUND_HALF_UP),
    "floor": lambda x: x.to_integral_value(decimal.ROUND_FLOOR),
    "ceil": lambda x: x.to_integral_value(decimal.ROUND_CEILING),
    "factorial": _factorial,
    "min": lambda *all: min(all),
    "max": lambda *all: max(all),
    "sum": lambda *all: sum(all),
    "mean": lambda *all: sum(all) / len(all),
    "median": lambda *all: statistics.median(all),
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "radians", "degrees")},
}
_CONSTANTS = {"pi": math.pi, "e": math.e}


def calculate(expression: str) -> str:
    if len(expression) > MAX_LENGTH:
        raise DeskhandError("input", f"The expression has over {MAX_LENGTH:,} characters.")
    text = unicodedata.normalize("NFKC", _SUPERSCRIPT.sub(r"^\g<0>", expression)).translate(_SIGNS)
    text = " ".join(_PERCENT.sub(r"(\1/100)", text).split()).rstrip("= ").lower()
    if not re.search(r"\w\(", text):
        text = _GROUPED.sub(lambda figure: figure[0].replace(",", ""), text)
    elif _GROUPED.search(text):
        raise DeskhandError("input", "Leave out thousands separators, and put a space after a comma between arguments.")
    try:
        with decimal.localcontext(prec=DIGITS, Emax=10**6, Emin=-(10**6)):
            value = _value(ast.parse(text, mode="eval").body, text.encode())
            if not value.is_finite():
                raise ValueError("the result is infinite")
            whole = value == value.to_integral_value() and value.adjusted() < DIGITS
            shown = value if whole else decimal.Context(max(SHOWN_DIGITS, min(value.adjusted() + 7, 40))).plus(value)
            return f"{shown.normalize():f}" if -20 < shown.adjusted() < DIGITS else f"{shown.normalize():e}"
    except ZeroDivisionError as error:
        raise DeskhandError("input", "That divides by zero.") from error
    except decimal.DecimalException as error:
        raise DeskhandError("input", "That has no real result, or one that is too large.") from error
    except (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError) as error:
        cause = f"That cannot be calculated: {getattr(error, 'msg', error)}."
        raise DeskhandError("input", cause, f"Use numbers, + - * / ^ % and {', '.join(_FUNCTIONS)}.") from error


def _value(node: ast.expr, source: bytes) -> Decimal:
    match node:
        case ast.Constant(value=int() | float()) if not isinstance(node.value, bool):
            return Decimal(source[node.col_offset : node.end_col_offset].decode())  # as written, not as a float
        case ast.Name(id=name) if name in _CONSTANTS:
            return Decimal(repr(_CONSTANTS[name]))
        case ast.BinOp() if type(node.op) in _OPERATORS:
            return _OPERATORS[type(node.op)](_value(node.left, source), _value(node.right, source))
        case ast.UnaryOp() if type(node.op) in _OPERATORS:
            return _OPERATORS[type(node.op)](_value(node.operand, source))
        case ast.Call(func=ast.Name(id=name), keywords=[]) if name in _FUNCTIONS:
            given = (item for one in node.args for item in (one.elts if isinstance(one, ast.List) else [one]))
            result = _FUNCTIONS[name](*(_value(item, source) for item in given))
            return Decimal(repr(round(result, 15)) if isinstance(result, float) else result)
    raise ValueError(f"“{ast.unparse(node)[:60]}” is not arithmetic")


async def _run(use: Use) -> Result:
    return Result(calculate(use.arguments["expression"]), untrusted=False)


TOOL = Tool(
    "calculate",
    "Exact arithmetic, such as (1200 - 950) / 950 * 100 or sqrt(2).",
    parameters("expression", expression=""),
    _run,
    says("Calculate {expression}"),
    confined=True,
)
