"""Find the tests that pytest would collect from a file, since the sandbox has no pytest."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, cast

from agentkit.core import Phrase

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef


class Test(NamedTuple):
    name: str
    code: str = ""  # runs the test, with its set-up and tear-down
    needs: Sequence[str] = ()  # the names that the code must import from the test's file
    obstacle: str = ""  # why the test cannot run in the sandbox, if it cannot

    @property
    def why_not_run(self) -> str:
        return Phrase("{test} was not run, because {reason}.", test=self.name, reason=self.obstacle)


def collect_tests(source: str, modules: Mapping[str, str] | None = None) -> list[Test]:
    """List the tests in this source, and those that it imports from `modules`.

    Raises SyntaxError if the source is not Python.
    """
    names = _definitions(ast.parse(source).body, modules or {})
    tests: list[Test] = []
    for name, node in names.items():
        if isinstance(node, ast.ClassDef):
            tests += _tests_in_class(name, node, names)
        elif name.startswith("test"):
            steps = ["setup_module", "setup_function", name, "teardown_function"]
            steps = [step for step in steps if step in names]
            code = "\n".join(_call(step, names[step]) for step in steps)
            tests.append(Test(name, code, steps, _obstacle(node)))
    return tests


def _definitions(body: list[ast.stmt], modules: Mapping[str, str]) -> dict[str, Definition]:
    """Find the functions and classes of one scope, also those inside an `if` or a `try`."""
    found: dict[str, Definition] = {}
    for node in body:
        if isinstance(node, Definition):
            found[node.name] = node
        elif isinstance(node, ast.ImportFrom) and node.module and node.module in modules:
            try:
                imported = _definitions(ast.parse(modules[node.module]).body, {})
            except SyntaxError:
                continue  # every test then fails at the import, and shows the error
            for alias in node.names:
                if alias.name == "*":
                    found |= imported
                elif alias.name in imported:
                    found[alias.asname or alias.name] = imported[alias.name]
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Name | ast.Lambda):
            value = node.value
            assigned = found.get(value.id) if isinstance(value, ast.Name) else _as_def(value)
            if assigned:
                found |= {ast.unparse(target): assigned for target in node.targets}
        else:
            for part in ("body", "handlers", "orelse", "finalbody"):
                found |= _definitions(getattr(node, part, []), modules)
    return found


def _as_def(function: ast.Lambda) -> Function:
    """Return a `def` with the same parameters as this lambda."""
    return cast(Function, ast.parse(f"def f({ast.unparse(function.args)}): pass").body[0])


def _tests_in_class(path: str, node: ast.ClassDef, names: dict[str, Definition]) -> Iterator[Test]:
    members = _members(node, names)
    is_unittest = any(ast.unparse(base).endswith("TestCase") for base in node.bases)
    if not (path.rpartition(".")[2].startswith("Test") or is_unittest):
        return
    for name, member in members.items():
        if isinstance(member, ast.ClassDef):
            yield from _tests_in_class(f"{path}.{name}", member, names)
        elif name.startswith("test"):
            needs = [path.partition(".")[0]]
            lines = [f"case = {path}()"]
            if "setup_module" in names:
                needs.append("setup_module")
                lines.append(_call("setup_module", names["setup_module"]))
            steps = ["setup_class", "setup_method", name, "teardown_method"]
            lines += [_call(f"case.{step}", members[step]) for step in steps if step in members]
            obstacle = Phrase("the sandbox has no unittest") if is_unittest else _obstacle(member)
            yield Test(f"{path}.{name}", "\n".join(lines), needs, obstacle)


def _members(node: ast.ClassDef, names: dict[str, Definition]) -> dict[str, Definition]:
    """Return a class's own methods and those that it inherits."""
    members: dict[str, Definition] = {}
    others = {name: other for name, other in names.items() if other is not node}
    for base in reversed(node.bases):
        if isinstance(parent := others.get(ast.unparse(base)), ast.ClassDef):
            members |= _members(parent, others)
    return members | _definitions(node.body, {})


def _call(name: str, node: Definition) -> str:
    """Return the code that calls a function. A set-up function that takes an argument gets None."""
    call = f"{name}(None)" if _takes_arguments(node) else f"{name}()"
    is_async = isinstance(node, ast.AsyncFunctionDef)
    return f"import asyncio\nasyncio.run({call})" if is_async else call


def _obstacle(node: Function) -> str:
    if node.decorator_list:
        return Phrase("it has a decorator, and the sandbox has no pytest")
    if _takes_arguments(node):
        return Phrase("it takes fixtures, and the sandbox has no pytest")
    return ""


def _takes_arguments(node: Definition) -> bool:
    if isinstance(node, ast.ClassDef):
        return False
    names = [argument.arg for argument in node.args.args if argument.arg not in ("self", "cls")]
    return len(names) > len(node.args.defaults)
