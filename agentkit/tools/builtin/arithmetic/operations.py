"""The calculator's arithmetic, which is exact where it can be and never runs for long.

A Fraction is exact. A float is an approximation, which comes from a root, a logarithm or the like.
We check sizes before doing the work, because no timeout can stop Python inside 9**9**9.
"""

import ast
import math
import operator
import sys
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction

from agentkit.core import Phrase, ToolError

Number = Fraction | float

MAX_DIGITS = 1000
TOO_LARGE = 10**MAX_DIGITS
MAX_FACTORIAL = 5000  # also for comb and perm, whose results may be small
FLOAT_DIGITS = 14  # beyond these, a float's digits are rounding noise


def check_size(value: Number | int) -> Number:
    """Refuse a huge result. Every step is checked, so that none starts from a huge number."""
    if isinstance(value, float):
        if not math.isfinite(value):
            raise OverflowError
        return value
    if abs(value) >= TOO_LARGE:
        raise OverflowError
    if value.denominator >= TOO_LARGE:  # it has too many digits to stay exact
        return _check_underflow(float(value))
    return Fraction(value)


def _check_underflow(value: float) -> float:
    """Refuse a float that should not be 0, but is so small that it has lost its digits."""
    if abs(value) < sys.float_info.min:
        raise ToolError(
            Phrase("An approximate number is too small (under 1e-307). Use logarithms.")
        )
    return value


def _with_underflow_check(function: Callable[..., Number]) -> Callable[..., Number]:
    """Wrap a function whose result is 0 only when one of its arguments is."""

    def checked_function(*numbers: Number) -> Number:
        result = function(*numbers)
        return _check_underflow(result) if isinstance(result, float) and all(numbers) else result

    return checked_function


def parse_exact(digits: str) -> Fraction:
    """Return exactly the number that was typed. For example, no float is exactly 0.1."""
    number = Decimal(digits)
    if abs(number.adjusted()) > MAX_DIGITS:
        raise OverflowError
    return Fraction(number)


def to_decimal(value: Number, digits: int) -> Decimal:
    return Context(prec=digits).divide(*value.as_integer_ratio())


def _without_noise(value: Number) -> Fraction:
    """Round off a float's noise, so that floor(2.9999999999999996) is 3 and not 2."""
    if isinstance(value, Fraction):
        return value
    if abs(value) >= 10**FLOAT_DIGITS:
        raise ToolError(
            Phrase("A large approximate number has no known last digit. Use smaller numbers.")
        )
    return Fraction(to_decimal(value, FLOAT_DIGITS))


def _add(a: Number, b: Number) -> Number:
    """Add two numbers. If floats cancel out, as in sqrt(2)^2 - 2, the result is exactly 0."""
    total = a + b
    only_noise_is_left = isinstance(total, float) and math.isclose(a, -b, rel_tol=10**-FLOAT_DIGITS)
    return 0.0 if only_noise_is_left else total


def _remainder(a: Number, b: Number) -> Number:
    return _add(a, -b * _floor(a / b))


def _power(base: Number, exponent: Number) -> Number:
    if base == 0:
        return Fraction(0) ** exponent
    ratio = _without_noise(exponent)
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and ratio.denominator == 1:
        digits_per_step = math.log10(max(abs(base.numerator), base.denominator))
        if digits_per_step == 0 or abs(ratio) <= MAX_DIGITS / digits_per_step:
            return base**ratio.numerator
    if base < 0 and ratio.denominator % 2 == 0:
        raise ValueError  # an even root of a negative number
    sign = -1 if base < 0 and ratio.numerator % 2 else 1
    # A float has too few digits for a power such as daily interest over 30 years, so use Decimal.
    precise_base = to_decimal(base, 30 + len(str(int(ratio))))  # the exponent magnifies its error
    size = Context(prec=30).power(precise_base.copy_abs(), to_decimal(exponent, 30))
    return sign * _check_underflow(float(size))


def _sqrt(x: Number) -> Number:
    if isinstance(x, Fraction):
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root * root == x:
            return root
    return _power(x, Fraction(1, 2))


def _floor(x: Number) -> Fraction:
    return Fraction(math.floor(_without_noise(x)))


def _round(x: Number, places: Number = Fraction(0)) -> Fraction:
    """Round halves away from zero, as at school. Python's own round(2.5) is 2."""
    scale = parse_exact(f"1e{_as_integer(places)}")
    size = _floor(abs(_without_noise(x)) * scale + Fraction(1, 2)) / scale
    return -size if x < 0 else size


def _sum(*numbers: Number) -> Number:
    total: Number = Fraction(0)
    for number in numbers:
        total = check_size(_add(total, number))
    return total


def _lcm(*numbers: Number) -> int:
    multiple = 1
    for number in numbers:
        multiple = math.lcm(multiple, _as_integer(number))
        check_size(multiple)
    return multiple


def _sine_or_cosine(function: Callable[[float], float], angle: Number) -> float:
    """Apply sin or cos. No float is exactly pi, so sin(pi) would be 1e-16 unless we made it 0."""
    size = abs(float(angle))
    if size > 1e9:
        raise ToolError(
            Phrase("The angle is too large for an accurate result. Send a smaller one.")
        )
    value = function(float(angle))
    return 0.0 if abs(value) < size * 1e-15 else value


def _as_integer(x: Number) -> int:
    number = _without_noise(x)
    if number.denominator != 1:
        raise ToolError(
            Phrase("A whole number is needed in place of {number}.", number=to_decimal(x, 6))
        )
    return number.numerator


def _as_small_integer(x: Number) -> int:
    if x > MAX_FACTORIAL:
        raise OverflowError
    return _as_integer(x)


OPERATORS: dict[type[ast.AST], Callable[..., Number]] = {
    ast.Add: _add,
    ast.Sub: lambda a, b: _add(a, -b),
    ast.Mult: _with_underflow_check(operator.mul),
    ast.Div: _with_underflow_check(operator.truediv),
    ast.FloorDiv: lambda a, b: _floor(a / b),
    ast.Mod: _remainder,
    ast.Pow: _power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}

CONSTANTS = {"pi": math.pi, "tau": math.tau, "e": math.e}

FUNCTIONS: dict[str, Callable[..., Number | int]] = {
    "abs": abs,
    "round": _round,
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "int": lambda x: int(_without_noise(x)),
    "float": lambda x: x,
    "percent": lambda x: x / 100,
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "sum": _sum,
    "mean": lambda *numbers: _sum(*numbers) / len(numbers),
    "pow": _power,
    "sqrt": _sqrt,
    "cbrt": lambda x: _power(x, Fraction(1, 3)),
    "hypot": math.hypot,
    "exp": _with_underflow_check(math.exp),
    "log": math.log,
    "ln": lambda x: math.log(x),
    "log2": math.log2,
    "log10": math.log10,
    "lg": math.log10,
    "sin": lambda x: _sine_or_cosine(math.sin, x),
    "cos": lambda x: _sine_or_cosine(math.cos, x),
    "tan": lambda x: _sine_or_cosine(math.sin, x) / _sine_or_cosine(math.cos, x),
    "asin": math.asin,
    "acos": math.acos,
    "atan": math.atan,
    "atan2": math.atan2,
    "sinh": math.sinh,
    "cosh": math.cosh,
    "tanh": math.tanh,
    "degrees": math.degrees,
    "radians": math.radians,
    "factorial": lambda n: math.factorial(_as_small_integer(n)),
    "comb": lambda n, k: math.comb(_as_small_integer(n), _as_small_integer(k)),
    "perm": lambda n, k: math.perm(_as_small_integer(n), _as_small_integer(k)),
    "gcd": lambda *numbers: math.gcd(*map(_as_integer, numbers)),
    "lcm": _lcm,
}
