"""Turn school notation into Python: `2√9 + 5!` becomes `2 * sqrt(9) + factorial(5)`.

Where a sum can be read in two ways, nothing is guessed: the error names both readings.
"""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from agentkit.core.errors import ToolError
from agentkit.tools.builtin.arithmetic.operations import CONSTANTS, FUNCTIONS
from agentkit.tools.builtin.arithmetic.symbols import normalise_symbols

MAX_CHARACTERS = 1000
MAX_TOKENS = 300
MAX_NESTING = 30

NUMBER = r"(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:e[+-]?\d+)?"
WITH_THOUSANDS = r"(?<![\d.])[1-9]\d{0,2}(?:,\d{3})+(?!\d|,\d)(?:\.\d*)?"
TOKEN = re.compile(rf"{WITH_THOUSANDS}|{NUMBER}|mod(?![a-z])|[a-z_][a-z_\d]*|//|\S", re.ASCII)
DATE = re.compile(r"\b\d{4}-(0\d-\d\d|\d\d-0\d)\b|\b\d{4}-\d\d-\d\d *- *\d{4}-\d\d-\d\d\b")

OPERATORS = {"+": "+", "-": "-", "*": "*", "/": "/", "//": "//", "^": "**", "mod": "%", "of": "*"}
ROOTS = {"√": "sqrt", "∛": "cbrt"}
SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "千": 3, "万": 4, "亿": 8}
ANGLE_FUNCTIONS = {"sin", "cos", "tan"}
TWO_ARGUMENT_FUNCTIONS = {"pow", "comb", "perm", "atan2"}
VARIADIC_FUNCTIONS = {"min", "max", "sum", "mean", "gcd", "lcm", "hypot", "round", "log"}
SIGNS = {*OPERATORS.values(), *ROOTS, ","}


@dataclass
class Bracket:
    """An open bracket. Each of its parts is a sign, or the Python for one whole operand."""

    function: str = ""
    parts: list[str] = field(default_factory=list)

    @property
    def ends_with_operand(self) -> bool:
        return bool(self.parts) and self.parts[-1] not in SIGNS

    def add_number(self, token: str) -> None:
        if "," in token and self.function in VARIADIC_FUNCTIONS:
            raise ToolError(
                f"In {self.function}(), {token} may be one number or several. Write "
                f"{token.replace(',', '')} or {token.replace(',', ', ')}."
            )
        if self.ends_with_operand:
            raise ToolError(f"An operator is missing before {token}. Add one, or close the gap.")
        commas_become = "," if self.function in TWO_ARGUMENT_FUNCTIONS else ""
        first, *others = token.replace(",", commas_become).split(",")
        self.add_operand(str(Decimal(first)))  # Python itself refuses 007
        for other in others:
            self.parts += [",", str(Decimal(other))]

    def add_operand(self, operand: str) -> None:
        while self.parts and self.parts[-1] in ROOTS:
            operand = f"{ROOTS[self.parts.pop()]}({operand})"
        if self.ends_with_operand:  # as in 2(3 + 4)
            if self._is_dividing():
                raise ToolError("a/b(c) may mean (a/b)*c or a/(b*c). Write one of those.")
            if self.parts[-1].startswith("percent("):
                raise ToolError(
                    "a%(b) may be a percentage or a remainder. Write a% * b or a mod b."
                )
            self.parts.append("*")
        self.parts.append(operand)

    def add_operator(self, token: str) -> None:
        if not (self.ends_with_operand or token in ("+", "-", *ROOTS)):
            raise ToolError(f"{token} must follow a number. Send a whole sum, such as 2 * (3 + 4).")
        if token == "of" and self._is_dividing() and self.parts[-1].startswith("percent("):
            raise ToolError(
                "a / b% of c may mean (a / b%) * c or a / (b% * c). Write one of those."
            )
        self.parts.append(OPERATORS.get(token, token))

    def add_comma(self) -> None:
        if not self.function:
            raise ToolError(
                "A comma may be a decimal mark or separate two numbers. "
                "Write decimals as 1.5 and thousands as 1500, and send one sum at a time."
            )
        self.parts.append(",")

    def wrap_last(self, token: str, template: str) -> None:
        """Apply a sign that follows its operand, such as the ! of 5!."""
        if not self.ends_with_operand:
            raise ToolError(f"{token} must follow a number.")
        self.parts[-1] = template.format(self.parts[-1])

    def python(self) -> str:
        if not self.ends_with_operand or any(part in ROOTS for part in self.parts):
            raise ToolError("A number is missing. Send a whole sum, such as 2 * (3 + 4).")
        return " ".join(self.parts)

    def _is_dividing(self) -> bool:
        """Is the last operand, with any power or minus sign that it has, a divisor?"""
        shape = "".join(part if part in SIGNS else "n" for part in self.parts)
        return re.search(r"/[+-]*n(\*\*[+-]*n)*$", shape) is not None


def to_python(expression: str) -> str:
    """Return Python made only of numbers, arithmetic, and known functions and constants."""
    tokens = _tokenise(expression)
    brackets = [Bracket()]
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        inner = brackets[-1]
        if re.match(NUMBER, token, re.ASCII):
            inner.add_number(token)
        elif token in CONSTANTS:
            inner.add_operand(token)
        elif token in FUNCTIONS:
            if after != "(":
                raise ToolError(f"{token} needs brackets, as in {token}(2).")
        elif token == "(":
            if len(brackets) > MAX_NESTING:
                raise ToolError(f"Brackets are nested over {MAX_NESTING} deep. Work in steps.")
            brackets.append(Bracket(before if before in FUNCTIONS else ""))
        elif token == ")":
            if len(brackets) == 1:
                raise ToolError("A ) has no ( to match. Check the brackets.")
            brackets.pop()
            brackets[-1].add_operand(f"{inner.function}({inner.python()})")
        elif token == ",":
            inner.add_comma()
        elif token in OPERATORS or token in ROOTS:
            inner.add_operator(token)
        elif token == "!" and after != "!":
            inner.wrap_last(token, "factorial({})")
        elif token == "%":
            inner.wrap_last(token, "percent({})")
        elif token == "°":  # elsewhere it is only a unit: 90° - 30° is 60
            is_angle = any(bracket.function in ANGLE_FUNCTIONS for bracket in brackets)
            inner.wrap_last(token, "radians({})" if is_angle else "{}")
        elif token in SCALES:
            inner.wrap_last(token, f"({{}} * 1e{SCALES[token]})")
        else:
            raise ToolError(_explain_unknown_token(token))
    if len(brackets) > 1:
        raise ToolError("A ( is never closed. Check the brackets.")
    return brackets[0].python()


def _tokenise(expression: str) -> list[str]:
    if len(expression) > MAX_CHARACTERS:
        raise ToolError(f"The expression is over {MAX_CHARACTERS} characters. Work in steps.")
    text = normalise_symbols(expression)
    if date := DATE.search(text):
        raise ToolError(f"{date[0]} looks like a date. Send numbers, with spaces around a minus.")
    if re.search(r"(?<![\d.%+-])[\d.]+%-\d+(?![\d.]*%)", text):
        raise ToolError("a%-b may be a percentage or a remainder. Write a% - b or a mod -b.")
    if len(tokens := TOKEN.findall(text)) > MAX_TOKENS:
        raise ToolError(f"The expression has over {MAX_TOKENS} numbers and signs. Work in steps.")
    return tokens


def _explain_unknown_token(token: str) -> str:
    if token == "!":
        return "n!! may be a double factorial or (n!)!. Write out the one that you mean."
    if token in "=<>;":
        return f"Send one sum with no {token!r}: the calculator does not compare, assign or solve."
    return (
        f"Cannot use {token[:30]!r}. Send numbers without words or units, with + - * / ^ "
        "and functions such as sqrt, abs, round, min, max, log or sin."
    )
