"""The tool itself, which evaluates an expression with simpleeval and formats the result."""

import ast
from collections.abc import Callable
from decimal import Context
from fractions import Fraction

from agentkit.core import Phrase, ToolError
from agentkit.tools.builtin.arithmetic.notation import to_python
from agentkit.tools.builtin.arithmetic.operations import (
    CONSTANTS,
    FUNCTIONS,
    MAX_DIGITS,
    OPERATORS,
    Number,
    check_size,
    parse_exact,
    to_decimal,
)
from agentkit.tools.define import tool
from agentkit.tools.results import JsonText

ROUNDED_DIGITS = 12  # few enough to hide rounding errors, which differ between computers
EXACT_DIGITS = 20  # an exact decimal with up to this many digits is shown in full


@tool(repeatable=True)
def calculator(expression: str) -> str:
    """Do arithmetic on numbers that you already have.

    Args:
        expression: Such as 2 * (3 + 4)
    """
    try:
        return JsonText(_format_number(_evaluate(to_python(str(expression)))))
    except SyntaxError:
        message = Phrase("A sign is out of place. Send a whole sum, such as 2 * (3 + 4).")
    except ZeroDivisionError:
        message = Phrase("The result is undefined, because it divides by zero. Check the numbers.")
    except ArithmeticError:
        message = Phrase(
            "A number is too large (over {limit} digits, or 1e308 if it is not exact). "
            "Use smaller numbers.",
            limit=MAX_DIGITS,
        )
    except ValueError:
        message = Phrase(
            "The result is not a real number, as with sqrt(-1) or log(0). Check the numbers."
        )
    except TypeError:
        message = Phrase("A function has too many or too few arguments. Check the commas.")
    raise ToolError(message)


def _evaluate(python: str) -> Number:
    from simpleeval import SimpleEval

    def read_number(node: ast.Constant) -> Fraction:
        """Read a number from its digits, because Python has already rounded it to a float."""
        return parse_exact(python[node.col_offset : node.end_col_offset])

    tree = ast.parse(python, mode="eval").body
    if any(_adds_a_percentage(node) for node in ast.walk(tree)):
        raise ToolError(
            Phrase(
                "Adding or subtracting a percentage is ambiguous: 200 + 15% may mean "
                "200 * (1 + 0.15) or 200 + 0.15. Write it in one of those ways."
            )
        )
    evaluator = SimpleEval(
        operators={kind: _with_size_check(function) for kind, function in OPERATORS.items()},
        functions={name: _with_size_check(function) for name, function in FUNCTIONS.items()},
        names=CONSTANTS,
    )
    # Switch off everything except arithmetic.
    allowed = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Name)
    evaluator.nodes = {kind: evaluator.nodes[kind] for kind in allowed}
    evaluator.nodes[ast.Constant] = read_number
    return check_size(evaluator.eval(python, tree))


def _with_size_check(function: Callable[..., Number | int]) -> Callable[..., Number]:
    return lambda *numbers: check_size(function(*numbers))


def _adds_a_percentage(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Call(ast.Name("percent"))):
            return not _is_a_proportion(left)
    return False


def _is_a_proportion(node: ast.AST) -> bool:
    """Say whether adding a percentage to this has only one meaning, as in 1 + 5% or 10% + 5%."""
    match node:
        case ast.Constant(1) | ast.Call(ast.Name("percent")):
            return True
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return _is_a_proportion(left) and _is_a_proportion(right)
    return False


def _format_number(value: Number) -> str:
    """Write a whole number in full, and round any other number."""
    if isinstance(value, float):
        digits = ROUNDED_DIGITS
    elif value.denominator == 1:
        return str(value)
    else:
        is_short = Fraction(to_decimal(value, EXACT_DIGITS)) == value
        down_to_cents = len(str(abs(int(value)))) + 2  # an exact amount always keeps its cents
        digits = max(EXACT_DIGITS if is_short else ROUNDED_DIGITS, down_to_cents)
    number = to_decimal(value, digits).normalize(Context(prec=digits))  # no trailing zeros
    return f"{number:f}" if -10 < number.adjusted() < digits else f"{number:e}"
