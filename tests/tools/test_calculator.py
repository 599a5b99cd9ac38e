import re
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentkit.core.errors import ToolError
from agentkit.tools.builtin import calculator
from agentkit.tools.builtin.arithmetic.operations import FUNCTIONS

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)

# fmt: off
ANSWERS = {
    # No float noise, and no lost digits.
    "6 * 7.0": "42", "0.1 + 0.2": "0.3", "1.1 - 1": "0.1", "1/3": "0.333333333333",
    "1/3*3 - 1": "0", "2^100": str(2**100), "5000000**2": "25000000000000", "-0.0": "0",
    "1e308*10": "1" + "0" * 309, "10^30 + 0.5": "1" + "0" * 30 + ".5", "1e-15": "1e-15",
    "1234567890123.45 + 0.01": "1234567890123.46", "sqrt(2)^2 - 2": "0", "sin(pi)": "0",
    "sqrt((10^20+1)^2)": str(10**20 + 1), "floor(log(1000, 10))": "3", "0.3 // 0.1": "3",
    "8^(1/3)": "2", "(-8)^(1/3)": "-2", "pi * 1e15": "3.14159265359e+15", "sqrt(2)^2 mod 2": "0",
    "(1 + 1/10^60)^(10^60)": "2.71828182846", "(-1)^(10^400+1)": "-1", "0^0": "1",
    "round(2.5)": "3", "round(-2.675, 2)": "-2.68", "round(1250, -2)": "1300",
    # As people and models type.
    "2*3^2": "18", "-2^2": "-4", "2^3^2": "512", "6 × 7 ÷ 2 − 1": "20", "3 x 4x2": "24",
    "（１２＋３）＊２．５＝？": "37.5", "=1+1": "2", "`1+1`": "2", "007 + 08.50": "15.5",
    "1,234,567.5 + 1": "1234568.5", "sqrt(1,024)": "32", "pow(2,100)": str(2**100),
    "max(1, 234)": "234", "max(1,2,3)": "3", "sum([1, 2, 3])": "6", "[1+2]*{3}": "9",
    "$5 * 3": "15", "-$1,200 + $200": "-1000", "5元 + ￥3": "8", "1_000 + 1": "1001",
    "15%": "0.15", "15% of 80": "12", "15 % of 80": "12", "15 percent of $80": "12",
    "80 * 15%": "12", "200 * (1 + 15%)": "230", "10% + 5%": "0.15", "200 + 15% of 200": "230",
    "10 % 3": "1", "10%3": "1", "10 % -3": "-2", "10 mod 3": "1", "(7+3) % (2+1)": "1",
    "√16 + 9": "13", "2√(4+5)": "6", "√√16": "2", "∛27": "3", "3² + 4²": "25", "10⁻²": "0.01",
    "5!": "120", "(2+1)!^2": "36", "2^3!": "64", "1½ * 2": "3", "2(3+4)": "14", "(1+1)(2+2)": "8",
    "2π": "6.28318530718", "math.sqrt(16)": "4", "SQRT(16)": "4", "ln(e)": "1", "2e3": "2000",
    "sin(30°)": "0.5", "cos(90 degrees)": "0", "90° - 30°": "60", "degrees(pi)": "180",
    "1.5 million / 3": "500000", "3万 乘以 2": "60000", "3。5*2": "7", r"2 \times 3": "6",
    "12 divided by 4 plus 1": "4", "comb(52, 5)": "2598960", "lcm(4, 6)": "12",
    "2024-10-12": "2002", "1/2 of 80": "40", "1-20%-10%": "0.7", "50%-10%": "0.4",
}
REFUSALS = {
    "decimal mark": ["1,5", "1.234,56", "0,125", "1,2345", "1+1, 2+2"],
    "1234 or 1, 234": ["max(1,234)", "max([1,234])"],
    "percentage is ambiguous": ["200+15%", "$80 - 25%", "2 * (50 + 10%)"],
    "percentage or a remainder": ["15%(80)", "10%-3"],
    r"a / \(b% \* c\)": ["100 / 50% of 80"],
    "no known last digit": ["round(pi * 1e15)"],
    r"\(a/b\)\*c": ["6/2(1+2)", "1/2pi", "1/2√4", "8/2²(2)"],
    "operator is missing": ["1 000", "1 1/2", "1.2.3", "15% 80", "1+1\n2+2", "3万5"],
    "double factorial": ["5!!"],
    "date": ["2024-03-01", "2024-12-25 - 2024-11-11"],
    "currencies": ["$5 + €3"],
    "one sum": ["1+1;2+2", "1 < 2", "1+1=2"],
    "Cannot use": ["x=5", "2x + 1", "0x10", "rand()", "'a'*9", "True", "5 km", "1j", "3元5", "①"],
    "number is missing": ["", "1 +", "()", "√-4", "sqrt()"],
    "out of place": ["max(1,,2)"],
    "must follow a number": ["* 2", "2 * / 3", "max(*2)", "max(^2)"],
    "brackets": ["(1", "1)", "sqrt 4"],
    "divides by zero": ["1/0", "1 % 0", "0^-1", "tan(90°)"],
    "not a real number": ["sqrt(-1)", "(-4)^0.5", "log(0)", "asin(2)", "(-1)!"],
    "whole number": ["2.5!", "gcd(1.5, 3)"],
    "arguments": ["sqrt(1, 2)", "pow(2)"],
    "too small": ["exp(-800)", "0.5^5000.5", "pi * 1e-200 * 1e-200"],
    "too large": [
        "9^9^9", "3999999**3999999", "10^1000", "999999999!", "1e999999999", "exp(1000)",
        "1e99999999999999999999", "10^999 * 10^999", "round(1, 10^9)", "comb(10^9, 10^8)",
        "pi * 1e308", "sin(1e30)", "2^(10^999)",
    ],
    "Work in steps": ["1" * 1001, "1+" * 200 + "1", "(" * 31 + "1" + ")" * 31],
}
# fmt: on


@pytest.mark.parametrize(("expression", "answer"), ANSWERS.items(), ids=list(ANSWERS))
def test_answers(expression: str, answer: str) -> None:
    assert calculator(expression) == answer


@pytest.mark.parametrize("reason", REFUSALS)
def test_refusals_name_the_reason(reason: str) -> None:
    for expression in REFUSALS[reason]:
        with pytest.raises(ToolError, match=reason):
            pytest.fail(f"{expression!r} gave {calculator(expression)}")


def test_expressions_at_the_limits_are_evaluated() -> None:
    assert calculator("1+" * 149 + "1") == "150"
    assert calculator("-" * 299 + "1") == "-1"
    assert calculator("(" * 30 + "1" + ")" * 30) == "1"
    assert calculator("10^999") == str(10**999)


def combined(parts: tuple[tuple[str, Fraction], str, tuple[str, Fraction]]) -> tuple[str, Fraction]:
    (left, a), sign, (right, b) = parts
    exact = {"+": a + b, "＋": a + b, "-": a - b, "−": a - b, "*": a * b, "×": a * b}
    return f"({left}{sign}{right})", exact[sign]


amounts = st.decimals(0, 10**6, places=2).flatmap(
    lambda n: st.tuples(st.sampled_from([f"{n}", f"{n:,}", f"${n:,}"]), st.just(Fraction(n)))
)
expressions = st.recursive(
    amounts,
    lambda inner: st.tuples(inner, st.sampled_from("+＋-−*×"), inner).map(combined),
    max_leaves=6,
)


@seeded
@given(expressions)
def test_any_expression_agrees_with_exact_arithmetic(case: tuple[str, Fraction]) -> None:
    expression, exact = case
    assert abs(Fraction(Decimal(calculator(expression))) - exact) <= abs(exact) / 10**11


@seeded
@given(st.integers(-(10**80), 10**80), st.integers(1, 10**80))
def test_whole_numbers_stay_exact(a: int, b: int) -> None:
    assert calculator(f"{a:,} × {b}") == str(a * b)
    assert calculator(f"{a} % {b}") == str(a % b)


pieces = st.sampled_from([*"0129.,()+-*/^%!√²°e ", "1e300", "pi", *(f"{f}(" for f in FUNCTIONS)])


@seeded
@given(st.text() | st.lists(pieces, max_size=12).map("".join))
def test_any_text_gives_a_number_or_a_tool_error(expression: str) -> None:
    with suppress(ToolError):
        assert re.fullmatch(r"-?\d+(\.\d*[1-9])?(e[+-]\d+)?", calculator(expression))
