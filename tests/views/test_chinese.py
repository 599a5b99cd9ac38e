import ast
import re
from pathlib import Path

import agentkit
from agentkit import Run
from agentkit.host.language import chinese, in_language
from agentkit.models import Scripted
from agentkit.page import drawers, keeping, preferences, turns
from agentkit.page.menu import Menu
from agentkit.patterns import PATTERNS
from agentkit.run import STOPPED
from tests.helpers import finish

# For each function that takes words to show, which argument they are.
SAYERS = {"say": 0, "hint": 0, "button": 0, "dropdown": 0, "in_both": 0, "textbox": 1}


def words_in_the_source():
    for file in Path(agentkit.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            name = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]
            if name in SAYERS and isinstance(words := node.args[SAYERS[name]], ast.Constant):
                yield words.value


def test_everything_on_the_page_has_chinese_words():
    words = [*words_in_the_source(), *drawers.DRAWERS.values(), *preferences.MODELS.values()]
    words += [text for entry in Menu().entries.values() for text in (entry.name, entry.about)]
    words += [STOPPED, keeping.TOO_BIG, turns.USED_UP, turns.NO_REPLY, turns.NO_MODEL]
    words.append(Run("react", "Never recorded", model="recorded").finish().events[-1].text)
    for chart in (pattern.about.chart for pattern in PATTERNS.values()):
        words += [*chart.boxes, *re.findall(": (.+)", chart.arrows)]
    assert len(words) > 200
    assert set(words) - chinese().keys() == set()


def test_a_translation_has_the_same_gaps():
    for english, translated in chinese().items():
        assert sorted(re.findall("{.*?}", english)) == sorted(re.findall("{.*?}", translated))


def test_only_our_own_words_are_translated():
    run = Run("react", "Reset", [], Scripted([finish("Step")])).finish()
    with in_language("zh"):
        shown = run._repr_html_()
    assert "回答" in shown
    assert re.findall(r">\n(Reset|Step|重置|单步)</pre>", shown)[-1] == "Step"
    assert "重置" not in shown
