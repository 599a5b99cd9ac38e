"""Write code in a form that leaves out comments, layout, type hints and the choice of names."""

import ast
from collections import ChainMap
from collections.abc import Iterator, Mapping
from itertools import count

from agentkit.marking.code_answers.answers import Function, does_nothing

_COMPREHENSION = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_HAS_A_SCOPE = Function | ast.Lambda | _COMPREHENSION
_IGNORED_FIELDS = {"annotation", "returns", "type_comment", "type_params", "kind", "ctx", "simple"}

Scope = ChainMap[str, int]  # gives a number to each variable that the code itself defines


def normal_form(definitions: Mapping[str, ast.stmt], name: str) -> tuple[str, ...]:
    """Return the form of `name` and its helpers, or () if it is missing or nested too deeply."""
    if name not in definitions:
        return ()
    try:
        return tuple(_Writer(definitions).write_from(name))
    except RecursionError:
        return ()


def parts_of(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes directly inside a node, apart from type hints."""
    for field, value in ast.iter_fields(node):
        if field not in _IGNORED_FIELDS:
            values = value if isinstance(value, list) else [value]
            yield from (each for each in values if isinstance(each, ast.AST))


class _Writer:
    """Writes a syntax tree as tokens, and numbers its variables in the order of their first use."""

    def __init__(self, definitions: Mapping[str, ast.stmt]) -> None:
        self.definitions = definitions
        self.numbers = count()
        self.globals = {name: next(self.numbers) for name in definitions}
        self.order: dict[int, int] = {}
        self.waiting: list[ast.stmt] = []
        self.parameters = {
            function.name: [each.arg for each in function.args.args + function.args.kwonlyargs]
            for node in definitions.values()
            for function in ast.walk(node)
            if isinstance(function, Function)
        }

    def write_from(self, name: str) -> Iterator[str]:
        scope = ChainMap(self.globals)
        yield self.variable(name, scope)
        while self.waiting:  # Helpers follow in the order of use, wherever they were defined.
            yield from self.write(self.waiting.pop(0), scope)

    def variable(self, name: str, scope: Scope) -> str:
        if name not in scope:  # It is a library's name, or the lesson's.
            return name
        if scope[name] not in self.order:
            self.order[scope[name]] = len(self.order)
            if scope[name] == self.globals.get(name):
                self.waiting.append(self.definitions[name])
        return f"#{self.order[scope[name]]}"

    def write(self, node: object, scope: Scope) -> Iterator[str]:
        if isinstance(node, list):
            for each in node:
                if not does_nothing(each) and not _is_only_a_hint(each):
                    yield from self.write(each, scope)
            yield "end"
        elif isinstance(node, ast.AnnAssign) and node.value:
            yield from self.write(ast.Assign([node.target], node.value), scope)
        elif isinstance(node, ast.AST):
            yield type(node).__name__
            yield from self.write_fields(self.without_own_keywords(node, scope), scope)
        else:
            yield hex(node) if type(node) is int else repr(node)  # repr refuses a huge number

    def write_fields(self, node: ast.AST, scope: Scope) -> Iterator[str]:
        inner = scope
        if isinstance(node, _HAS_A_SCOPE):
            inner = scope.new_child({name: next(self.numbers) for name in _local_names(node)})
        for field, value in ast.iter_fields(node):
            if field in _IGNORED_FIELDS:
                continue
            if isinstance(node, ast.Global | ast.Nonlocal):
                yield from (self.variable(name, scope) for name in node.names)
            elif field == _name_field(node) and value:
                yield self.variable(value, scope)
            else:
                yield from self.write(value, inner)

    def without_own_keywords(self, node: ast.AST, scope: Scope) -> ast.AST:
        """Replace the keywords in a call of a helper by the positions of its parameters."""
        match node:
            case ast.Call(func=ast.Name(id=name)) if name in scope and name in self.parameters:
                positions: dict[str | None, str] = {
                    parameter: str(number) for number, parameter in enumerate(self.parameters[name])
                }
                keywords = [
                    ast.keyword(positions.get(each.arg, each.arg), each.value)
                    for each in node.keywords
                ]
                return ast.Call(node.func, node.args, keywords)
        return node


def _is_only_a_hint(node: object) -> bool:
    return isinstance(node, ast.AnnAssign) and node.value is None


def _name_field(node: ast.AST) -> str | None:
    """Return the field in which a node holds the name of a variable, if it has one."""
    if isinstance(node, ast.Name):
        return "id"
    if isinstance(node, ast.arg):
        return "arg"
    if isinstance(node, Function | ast.ClassDef | ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
        return "name"
    return None


def _local_names(scope: ast.AST) -> set[str]:
    names, not_local = set(), set()
    waiting = list(parts_of(scope))
    while waiting:
        node = waiting.pop()
        is_read = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        if isinstance(node, ast.Global | ast.Nonlocal):
            not_local.update(node.names)
        elif (field := _name_field(node)) and not is_read:
            names.add(getattr(node, field))
        if not isinstance(node, _HAS_A_SCOPE | ast.ClassDef):
            waiting += parts_of(node)
    return names - not_local
