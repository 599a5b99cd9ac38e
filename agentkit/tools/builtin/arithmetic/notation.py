"""A translator from school notation to Python: `2√9 + 5!` becomes `2 * sqrt(9) + factorial(5)`.

Where an expression can be read in two ways, we do not guess. The error names both readings.
"""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from agentkit.core import Phrase, ToolError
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
# Each word and its power of ten.
SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "千": 3, "万": 4, "亿": 8}
ANGLE_FUNCTIONS = {"sin", "cos", "tan"}
TWO_ARGUMENT_FUNCTIONS = {"pow", "comb", "perm", "atan2"}
VARIADIC_FUNCTIONS = {"min", "max", "sum", "mean", "gcd", "lcm", "hypot", "round", "log"}
SIGNS = {*OPERATORS.values(), *ROOTS, ","}


@dataclass
class Bracket:
    """A bracket that is still open. Each part is a sign, or the Python for one whole operand."""

    function: str = ""  # the name in front of the bracket, if there is one
    parts: list[str] = field(default_factory=list)

    @property
    def ends_with_operand(self) -> bool:
        return bool(self.parts) and self.parts[-1] not in SIGNS

    def add_number(self, token: str) -> None:
        if "," in token and self.function in VARIADIC_FUNCTIONS:
            raise ToolError(
                Phrase(
                    "In {function}(), {token} may be one number or several. "
                    "Write {as_one} or {as_several}.",
                    function=self.function,
                    token=token,
                    as_one=token.replace(",", ""),
                    as_several=token.replace(",", ", "),
                )
            )
        if self.ends_with_operand:
            raise ToolError(
                Phrase(
                    "An operator is missing before {token}. Add one, or close the gap.", token=token
                )
            )
        if self.function not in TWO_ARGUMENT_FUNCTIONS:  # in pow(2,100), the comma is a separator
            token = token.replace(",", "")
        first, *others = token.split(",")
        self.add_operand(str(Decimal(first)))  # Decimal accepts 007, which Python refuses
        for other in others:
            self.parts += [",", str(Decimal(other))]

    def add_operand(self, operand: str) -> None:
        while self.parts and self.parts[-1] in ROOTS:
            operand = f"{ROOTS[self.parts.pop()]}({operand})"
        if self.ends_with_operand:  # as in 2(3 + 4)
            if self._is_dividing():
                raise ToolError(Phrase("a/b(c) may mean (a/b)*c or a/(b*c). Write one of those."))
            if self.parts[-1].startswith("percent("):
                raise ToolError(
                    Phrase("a%(b) may be a percentage or a remainder. Write a% * b or a mod b.")
                )
            self.parts.append("*")
        self.parts.append(operand)

    def add_operator(self, token: str) -> None:
        if not (self.ends_with_operand or token in ("+", "-", *ROOTS)):
            raise ToolError(
                Phrase(
                    "{token} must follow a number. Send a whole sum, such as 2 * (3 + 4).",
                    token=token,
                )
            )
        if token == "of" and self._is_dividing() and self.parts[-1].startswith("percent("):
            raise ToolError(
                Phrase("a / b% of c may mean (a / b%) * c or a / (b% * c). Write one of those.")
            )
        self.parts.append(OPERATORS.get(token, token))

    def add_comma(self) -> None:
        if not self.function:
            raise ToolError(
                Phrase(
                    "A comma may be a decimal mark or separate two numbers. "
                    "Write decimals as 1.5 and thousands as 1500, and send one sum at a time."
                )
            )
        self.parts.append(",")

    def wrap_last(self, token: str, template: str) -> None:
        """Apply a sign that follows its operand, such as the ! of 5!."""
        if not self.ends_with_operand:
            raise ToolError(Phrase("{token} must follow a number.", token=token))
        self.parts[-1] = template.format(self.parts[-1])

    def python(self) -> str:
        if not self.ends_with_operand or any(part in ROOTS for part in self.parts):
            raise ToolError(Phrase("A number is missing. Send a whole sum, such as 2 * (3 + 4)."))
        return " ".join(self.parts)

    def _is_dividing(self) -> bool:
        """Say whether the last operand, with any power or minus sign that it has, is a divisor."""
        shape = "".join(part if part in SIGNS else "n" for part in self.parts)
        return re.search(r"/[+-]*n(\*\*[+-]*n)*$", shape) is not None


def to_python(expression: str) -> str:
    """Return Python made only of numbers, arithmetic, and known functions and constants."""
    tokens = _tokenise(expression)
    brackets = [Bracket()]  # a stack, whose first item stands for the whole expression
    for index, token in enumerate(tokens):
        before = tokens[index - 1] if index > 0 else ""
        after = tokens[index + 1] if index + 1 < len(tokens) else ""
        inner = brackets[-1]
        if re.match(NUMBER, token, re.ASCII):
            inner.add_number(token)
        elif token in CONSTANTS:
            inner.add_operand(token)
        elif token in FUNCTIONS:
            if after != "(":
                raise ToolError(Phrase("{name} needs brackets, as in {name}(2).", name=token))
        elif token == "(":
            if len(brackets) > MAX_NESTING:
                raise ToolError(
                    Phrase(
                        "Brackets are nested over {limit} deep. Work in steps.", limit=MAX_NESTING
                    )
                )
            brackets.append(Bracket(before if before in FUNCTIONS else ""))
        elif token == ")":
            if len(brackets) == 1:
                raise ToolError(Phrase("A ) has no ( to match. Check the brackets."))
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
        elif token == "°":  # outside sin, cos and tan it is only a unit: 90° - 30° is 60
            is_angle = any(bracket.function in ANGLE_FUNCTIONS for bracket in brackets)
            inner.wrap_last(token, "radians({})" if is_angle else "{}")
        elif token in SCALES:
            inner.wrap_last(token, f"({{}} * 1e{SCALES[token]})")
        else:
            raise ToolError(_explain_unknown_token(token))
    if len(brackets) > 1:
        raise ToolError(Phrase("A ( is never closed. Check the brackets."))
    return brackets[0].python()


def _tokenise(expression: str) -> list[str]:
    if len(expression) > MAX_CHARACTERS:
        raise ToolError(
            Phrase(
                "The expression is over {limit} characters. Work in steps.", limit=MAX_CHARACTERS
            )
        )
    text = normalise_symbols(expression)
    if date := DATE.search(text):
        raise ToolError(
            Phrase(
                "{text} looks like a date. Send numbers, with spaces around a minus.", text=date[0]
            )
        )
    if re.search(r"(?<![\d.%+-])[\d.]+%-\d+(?![\d.]*%)", text):
        raise ToolError(
            Phrase("a%-b may be a percentage or a remainder. Write a% - b or a mod -b.")
        )
    tokens = TOKEN.findall(text)
    if len(tokens) > MAX_TOKENS:
        raise ToolError(
            Phrase(
                "The expression has over {limit} numbers and signs. Work in steps.",
                limit=MAX_TOKENS,
            )
        )
    return tokens


def _explain_unknown_token(token: str) -> str:
    if token == "!":
        return Phrase("n!! may be a double factorial or (n!)!. Write out the one that you mean.")
    if token in "=<>;":
        return Phrase(
            "Send one sum with no {token}: the calculator does not compare, assign or solve.",
            token=repr(token),
        )
    return Phrase(
        "Cannot use {token}. Send numbers without words or units, with + - * / ^ "
        "and functions such as sqrt, abs, round, min, max, log or sin.",
        token=repr(token[:30]),
    )
