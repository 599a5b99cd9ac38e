"""Bring the gettext catalogues up to date with the source, and list what is still untranslated.

    uv run python scripts/translations.py

The tests call `problems`, so CI fails while a message lacks its Chinese.
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from agentkit.core.phrase import PLACEHOLDER
from agentkit.flows import Flow
from agentkit.host.language import CATALOGUE, needs_translation, parse_catalogue
from agentkit.patterns.about import PATTERNS, is_built_in
from agentkit.run.examples import catalogue as patterns_and_flows
from agentkit.run.recipe import FLOW

ROOT = Path(__file__).parents[1]
PACKAGE, COURSE = ROOT / "agentkit", ROOT / "notebooks"
# A course is a folder, so the translations of its checks travel with it.
CATALOGUES = {PACKAGE: CATALOGUE, COURSE: COURSE / "checks" / "zh.po"}
MARKERS = ("Phrase", "gettext")
# Only programs and models read the errors that are raised here, so they stay in English.
ENGLISH_ERRORS = ("agentkit/server/", "agentkit/evals/repairs/", "agentkit/tools/interpreter.py")


def calls_in(folder: Path) -> Iterator[tuple[str, ast.Call]]:
    for file in sorted(folder.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Call):
                yield file.relative_to(ROOT).as_posix(), node


def is_marked(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and call.func.id in MARKERS and bool(call.args)


def templates_in(folder: Path) -> Iterator[tuple[str, str]]:
    """Yield each file's name with each English template in it."""
    for file, call in calls_in(folder):
        texts = [keyword.value for keyword in call.keywords if keyword.arg == "purpose"]
        if is_marked(call):
            texts.append(call.args[0])
        for text in texts:
            if isinstance(text, ast.Constant) and isinstance(text.value, str):
                yield file, text.value


def pattern_labels() -> Iterator[tuple[str, str]]:
    """Yield the words with which the built-in patterns and flows describe themselves."""
    for name, about in patterns_and_flows().items():
        if name in PATTERNS and not is_built_in(PATTERNS[name]):
            continue
        labels = [about.title, about.group, *(example.watch_for for example in about.examples)]
        for card in about.cards:
            if isinstance(card.title, str):  # a card with no title is named after its note
                labels.append(card.title or card.note.__name__.capitalize())
        if name in PATTERNS:
            labels.append((inspect.getdoc(PATTERNS[name]) or "").partition("\n")[0])
        else:
            labels.append(Flow.load(name.removeprefix(FLOW)).description)
        if about.chart:
            labels += [label for line in about.chart.lines for label in line]
        for label in labels:
            yield "agentkit/patterns" if name in PATTERNS else "agentkit/flows/shipped", label


def extract(folder: Path) -> Catalog:
    found = list(templates_in(folder))
    if folder == PACKAGE:
        found += pattern_labels()
    catalog = Catalog()
    for place, template in found:
        if needs_translation(template):
            catalog.add(template, locations=[(place, 0)])
    return catalog


def update(folder: Path) -> None:
    """Add the new templates to a catalogue, and remove those that the source no longer has."""
    with CATALOGUES[folder].open("rb") as file:
        catalog = read_po(file)
    catalog.update(extract(folder), no_fuzzy_matching=True, update_creation_date=False)
    for entry in catalog:
        entry.flags &= {"fuzzy"}  # Babel takes a percent sign or a JSON example for a format
    with CATALOGUES[folder].open("wb") as file:
        write_po(file, catalog, width=0, ignore_obsolete=True, sort_output=True)


def problems(folder: Path) -> Iterator[str]:
    """Yield a line for each message that would be shown wrongly, or in English, in Chinese."""
    translations = parse_catalogue(CATALOGUES[folder].read_text("utf-8"))
    wanted = extract(folder)
    for entry in wanted:
        if not entry.id:  # the catalogue's header
            continue
        template, place = str(entry.id), entry.locations[0][0]
        if template not in translations:
            yield f"{place}: no translation: {template!r}"
        elif placeholders(template) != placeholders(translations[template]):
            yield f"{place}: the translation has other placeholders: {template!r}"
    for template in translations:
        if template not in wanted:
            yield f"{CATALOGUES[folder].name}: no longer used: {template!r}"
    for file, call in calls_in(folder):
        if is_marked(call) and not has_a_usable_template(call):
            yield f"{file}:{call.lineno}: write one plain string, with a {{name}} for each value"
        if folder == PACKAGE and is_an_unmarked_error(call) and not file.startswith(ENGLISH_ERRORS):
            yield f"{file}:{call.lineno}: put this error's message in a Phrase"


def is_an_unmarked_error(call: ast.Call) -> bool:
    """Say whether this makes an error from a sentence that could not be translated."""
    name = ast.unparse(call.func)
    if not name.endswith("Error") or name == "AttributeError" or not call.args:
        return False
    message = call.args[0]
    is_a_string = isinstance(message, ast.Constant | ast.JoinedStr)
    return is_a_string and " " in ast.unparse(message)


def placeholders(template: str) -> set[str]:
    return set(PLACEHOLDER.findall(template))


def has_a_usable_template(call: ast.Call) -> bool:
    template, names = call.args[0], {keyword.arg for keyword in call.keywords}
    if isinstance(template, ast.Constant) and names and None not in names:
        return names == placeholders(str(template.value))
    return not isinstance(template, ast.JoinedStr | ast.BinOp | ast.IfExp)


def main() -> int:
    for folder in CATALOGUES:
        update(folder)
    found = [problem for folder in CATALOGUES for problem in problems(folder)]
    print("\n".join(found) or "Every message has its translation.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
