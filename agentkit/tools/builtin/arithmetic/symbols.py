"""The calculator's first step, which gives each symbol one spelling: `３×４²＝` is `3*4^(2)`."""

import re
import unicodedata

from agentkit.core import Phrase, ToolError

FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
CURRENCIES = "$€£¥"

# Each pattern and its replacement. They are applied from top to bottom.
SPELLINGS = {
    r"^[\s`'\"=]+|[\s`'\"=?。]+$|\.$|[\u200b\ufeff]": "",
    r"(?<=\d)。(?=\d)": ".",  # what a Chinese keyboard gives for a decimal point
    r"\b(math|numpy|np)\.|\\left|\\right": "",
    r"[×✕✖·⋅∙∗]|\\times|\\cdot|\btimes\b|\bmultiplied by\b|乘以?": "*",
    r"[÷∕⁄]|\\div|\bdivided by\b|除以": "/",
    r"[−–—‐‑]|\bminus\b|减去?": "-",
    r"\bplus\b|加上?": "+",
    r"\*\*|\bto the power of\b": "^",
    r"\bsquared\b": "^2",
    r"\bcubed\b": "^3",
    r"\s*(\bper ?cent\b|\\%)": "%",
    r"\bdegrees\b(?!\s*\()|(?<![a-z])deg\b|度": "°",
    r"π": " pi ",
    r"\(\s*\[([^][]*)\]\s*\)": r"(\1)",  # max([1, 2])
    r"[\[{【]": "(",
    r"[]}】]": ")",
    # Between numbers, x means times. It does not in 2x + 1, or in the hexadecimal 0x10.
    r"(?<=[\d)%])(?<!\b0)x(?=[\d.(])|(?<=[\d)%])\s*x\s+(?=-?[\d.(])|(?<=\d)\s+x(?=\d)": "*",
    # A percent sign between two numbers is a remainder: 10 % 3, 10%3, 10 % -3.
    r"(?<=\s)%(?=\s*[+-]?[\d.(]|\s*(?!of\b)[a-z])|%(?=\d)": " mod ",
}


def normalise_symbols(text: str) -> str:
    """Return the expression in lower case, with one spelling for each operator."""
    text = " ".join(text.translate(FULL_WIDTH).lower().split())
    text = _without_currency(text)
    text = re.sub("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: f"^({power[0]})", text)
    text = re.sub(r"(?:(?<![\d.,])(\d+) ?)?([¼-¾⅐-⅞])", _mixed_number, text.translate(SUPERSCRIPTS))
    for pattern, replacement in SPELLINGS.items():
        text = re.sub(pattern, replacement, text)
    return text


def _without_currency(text: str) -> str:
    text = re.sub("[￥元]", "¥", text).replace("￡", "£")
    if len(set(text) & set(CURRENCIES)) > 1:
        raise ToolError(
            Phrase("The sum mixes currencies. Convert them to one, and send numbers only.")
        )
    # A sign between two digits stays and is refused later, because 3元5 is not 35.
    return re.sub(rf"(?<!\d)[{CURRENCIES}]|[{CURRENCIES}](?![\d.])", "", text)


def _mixed_number(match: re.Match[str]) -> str:
    """Write 1½ as (1+1⁄2)."""
    whole, fraction = match.groups("0")
    return f"({whole}+{unicodedata.normalize('NFKC', fraction)})"
