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

from deskhand.common.messages import message
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.base import DeskhandError, Message, Text
from deskhand.protocol.records import Arguments
from deskhand.protocol.tools import WITHIN_CHAT
from deskhand.system.schemas import parameters
from deskhand.tools.tool import Tool, summary_only

MAX_LENGTH = 5000
MAX_FACTORIAL = 1000
MAX_EXPONENT = 10**6
DIGITS = 120  # that are calculated with
SHOWN_DIGITS = 15
MAX_SHOWN_DIGITS = 40
SHOWN_DECIMALS = 6  # also of a large number
SMALLEST_PLAIN_EXPONENT = -20
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "$": "", "€": "", "£": "", "¥": ""})
_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_GROUPED = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+(?![\d,])")
_PERCENT_OF = re.compile(r"%\s*of\b", re.IGNORECASE)
_PERCENT = re.compile(r"(\d+\.?\d*)%(?!\s*[\w(])")


def _floor_divide(a: Decimal, b: Decimal) -> Decimal:
    return (a / b).to_integral_value(decimal.ROUND_FLOOR)  # Decimal's own rounds towards zero


def _factorial(n: Decimal) -> Decimal:
    if n != int(n) or not 0 <= n <= MAX_FACTORIAL:
        raise _cannot_calculate(
            message("calculator.factorial", "factorial takes a whole number from 0 to {most}", most=MAX_FACTORIAL)
        )
    return decimal.getcontext().plus(Decimal(math.factorial(int(n))))  # rounded to the precision in use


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
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "sum": lambda *numbers: sum(numbers),
    "mean": lambda *numbers: sum(numbers) / len(numbers),
    "median": lambda *numbers: statistics.median(numbers),
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "radians", "degrees")},
}
_CONSTANTS = {"pi": math.pi, "e": math.e}


def calculate(expression: str) -> str:
    if len(expression) > MAX_LENGTH:
        cause = message("calculator.too_long", "The expression has over {most:,} characters.", most=MAX_LENGTH)
        raise DeskhandError("input", cause)
    text = _as_python(expression)
    try:
        with decimal.localcontext(prec=DIGITS, Emax=MAX_EXPONENT, Emin=-MAX_EXPONENT):
            return _written(_value(ast.parse(text, mode="eval").body, text.encode()))
    except ZeroDivisionError as error:
        raise DeskhandError("input", message("calculator.zero", "That divides by zero.")) from error
    except decimal.DecimalException as error:
        cause = message("calculator.no_result", "That has no real result, or one that is too large.")
        raise DeskhandError("input", cause) from error
    except SyntaxError as error:
        raise _cannot_calculate(error.msg) from error
    except (ValueError, TypeError, OverflowError, RecursionError, MemoryError) as error:
        raise _cannot_calculate(str(error)) from error


def _as_python(expression: str) -> str:
    """Arithmetic as people write it, in Python's syntax."""
    text = _SUPERSCRIPT.sub(r"^\g<0>", expression)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    text = _PERCENT_OF.sub("% *", text)
    text = _PERCENT.sub(r"(\1/100)", text)
    text = " ".join(text.split()).rstrip("= ").lower()

    has_function = re.search(r"\w\(", text)
    if has_function and _GROUPED.search(text):  # max(1,000) could be one argument or two
        cause = message(
            "calculator.separators", "Leave out thousands separators, and put a space after a comma between arguments."
        )
        raise DeskhandError("input", cause)
    return _GROUPED.sub(lambda figure: figure[0].replace(",", ""), text)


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
            result = _FUNCTIONS[name](*(_value(argument, source) for argument in _flattened(node.args)))
            if isinstance(result, float):
                return Decimal(repr(round(result, SHOWN_DIGITS)))
            return Decimal(result)
    raise _cannot_calculate(
        message("calculator.not_arithmetic", "“{text}” is not arithmetic", text=ast.unparse(node)[:60])
    )


def _flattened(arguments: list[ast.expr]) -> list[ast.expr]:
    """sum([1, 2]) means sum(1, 2)."""
    flat = []
    for argument in arguments:
        flat += argument.elts if isinstance(argument, ast.List) else [argument]
    return flat


def _written(value: Decimal) -> str:
    if not value.is_finite():
        raise _cannot_calculate(message("calculator.infinite", "the result is infinite"))
    is_exact_integer = value == value.to_integral_value() and value.adjusted() < DIGITS
    if not is_exact_integer:
        whole_digits = value.adjusted() + 1
        digits = max(SHOWN_DIGITS, min(whole_digits + SHOWN_DECIMALS, MAX_SHOWN_DIGITS))
        value = decimal.Context(prec=digits).plus(value)
    if SMALLEST_PLAIN_EXPONENT < value.adjusted() < DIGITS:
        return f"{value.normalize():f}"
    return f"{value.normalize():e}"


def _cannot_calculate(reason: Text) -> DeskhandError:
    cause = message("calculator.failed", "That cannot be calculated: {reason}.", reason=reason)
    advice = message("calculator.use", "Use numbers, + - * / ^ % and {functions}.", functions=", ".join(_FUNCTIONS))
    return DeskhandError("input", cause, advice)


async def _run(use: ToolUse) -> Result:
    return Result(calculate(use.arguments["expression"]), untrusted=False)


def _summary(arguments: Arguments) -> Message:
    return message("tool.calculate.summary", "Calculate {expression}", expression=arguments["expression"])


TOOL = Tool(
    name="calculate",
    description=message("tool.calculate", "Exact arithmetic, such as (1200 - 950) / 950 * 100 or sqrt(2)."),
    schema=parameters("expression", expression=""),
    access=WITHIN_CHAT,
    run=_run,
    preview=summary_only(_summary),
)
