"""The sentences that agentkit raises or logs in English, with `{0}` for each gap."""

import ast
import re
from pathlib import Path

import agentkit

ROOT = Path(agentkit.__file__).parent
# What these say is read in a terminal, by a program or in a report, and those are in English.
IN_ENGLISH = ("cli", "server", "evals", "traces", "sessions/migrations", "record.py")
# For each function that is handed a message, which argument it is.
TAKERS = {"expect": 1, "gives": 3, "Verdict": 1, "Notice": 0, "Repair": 0, "_fail": 0, "Wrong": 0}


def templates(node, constants):
    """Each way in which this expression may read."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(parts):
            return ["".join(p.value if isinstance(p, ast.Constant) else "\0" for p in parts)]
        case ast.IfExp(_, first, second) | ast.BinOp(first, ast.Add() | ast.Mult(), second):
            return templates(first, constants) + templates(second, constants)
        case ast.BoolOp(_, values):
            return [text for value in values for text in templates(value, constants)]
        case ast.Call(ast.Attribute(value, "format")):
            return [re.sub(r"\{\w+(!r)?(:.*?)?\}", "\0", t) for t in templates(value, constants)]
        case ast.Call(ast.Attribute(value, "strip")):
            return templates(value, constants)
        case ast.Name(name):
            return [text for value in constants.get(name, []) for text in templates(value, {})]
    return []


def said_in(tree):
    constants = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            constants.setdefault(node.targets[0].id, []).append(node.value)
    for node in ast.walk(tree):
        if not isinstance(node, ast.Call):
            continue
        name = ast.unparse(node.func).rpartition(".")[2]
        place = 0 if name.endswith(("Error", "Unreadable", "Stuck")) else TAKERS.get(name)
        if name == "append" and re.search("repair|problem", ast.unparse(node.func)):
            place = 0
        if place is not None and len(node.args) > place:
            yield from templates(node.args[place], constants)
    for node in ast.walk(tree):
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            for argument in node.exc.args[:1]:
                yield from templates(argument, constants)


def numbered(template):
    first, *rest = template.strip().split("\0")
    return first + "".join(f"{{{number}}}{piece}" for number, piece in enumerate(rest))


def messages():
    found = {}
    for file in sorted(ROOT.rglob("*.py")):
        if not (place := file.relative_to(ROOT).as_posix()).startswith(IN_ENGLISH):
            for template in said_in(ast.parse(file.read_text("utf-8"))):
                if re.search(r"[A-Za-z]{2}\S* \S*[A-Za-z]{2}", template.replace("\0", "x")):
                    found.setdefault(numbered(template), place)
    return found
