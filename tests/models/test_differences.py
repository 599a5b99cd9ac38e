"""A missing recording says how its request differs from the nearest recorded one."""

from dataclasses import replace
from pathlib import Path

import pytest

from agentkit import Ask, Run, assistant, system, user
from agentkit.host.keys import forget_key, remember_key
from agentkit.host.language import in_language
from agentkit.models import Reply
from agentkit.models.differences import difference_between
from agentkit.models.nearest import NEW_QUESTION, OTHER_PROMPTS, difference_from_nearest
from agentkit.models.recorded import NO_RECORDING
from agentkit.models.recordings import Recordings
from agentkit.run.examples import examples_of
from agentkit.views import wording

ADD = {"name": "add", "description": "Add two numbers."}
HELLO = [system("Be kind."), user("Hello")]
LONG = "word " * 50


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        (Ask("Pay 125 now"), Ask("Pay 135 now"), "was: Pay «125» now\n  now: Pay «135» now"),
        (Ask("内拉港有多少人"), Ask("内拉港有多少船"), "now: 内拉港有多少«船»"),
        (Ask("a b"), Ask("a\xa0b\r\n"), "now: a«\\xa0b\\r\\n»"),
        (Ask(f"{LONG}a {LONG}"), Ask(f"{LONG}b {LONG}"), f"now: …{'word ' * 8}«b» word"),
        (Ask(HELLO[1:]), Ask(HELLO), "adds message 1 (system): «Be kind.»"),
        (Ask([*HELLO, assistant("Hi")]), Ask(HELLO), "lacks message 3 (assistant): «Hi»"),
        (Ask([user("a")]), Ask([system("a")]), "`role`:\n  was: «user»"),
        (Ask("a", [ADD]), Ask("a", [ADD, {"name": "pay"}]), "now: add«, pay»"),
        (Ask("a", [ADD]), Ask("a", [ADD | {"description": "Sum."}]), "`tools.add.description`"),
        (Ask("a", temperature=0), Ask("a", temperature=0.0), "was: 0«»\n  now: 0«.0»"),
    ],
)
def test_a_difference_names_its_place_and_marks_the_changed_words(old, new, shown):
    assert shown in difference_between(old, new)


def miss(run):
    return wording.body(run.finish().events[-1])


@pytest.mark.parametrize("pattern", ["react", "plan_execute", "rag"])
@pytest.mark.parametrize("model", ["recorded", "auto"])
def test_a_new_question_is_called_new_and_an_edited_one_is_compared(pattern, model):
    example = examples_of(pattern)[0]
    new = miss(replace(example, task="Who wrote Hamlet?").start(model))
    assert NEW_QUESTION in new and "«" not in new
    assert "please" in miss(replace(example, task=f"{example.task} please").start(model))


@pytest.mark.parametrize("pattern", ["react", "rewoo"])
def test_a_fork_is_compared_with_its_own_example_also_in_chinese_after_loading(pattern):
    example = examples_of(pattern)[0]
    run = example.start().finish()
    run.fork(example.fork_point(run).seq, "Nothing was found").finish().save("run.json")
    with in_language("zh"):
        shown = wording.body(Run.load("run.json").events[-1])
    assert "条消息（user）有变化" in shown and "«Nothing was found" in shown


@pytest.mark.parametrize("pattern", ["react", "reflection", "triage"])
def test_another_patterns_example_is_not_compared(pattern):
    assert OTHER_PROMPTS in miss(Run(pattern, "How deep is Lake Senna?", model="recorded"))


def test_no_part_of_a_key_is_quoted():
    remember_key(key := "sk-" + "0123456789" * 8)
    shown = difference_from_nearest(Ask(f"{key} b"), [Ask("[key hidden] a")])
    forget_key(key)
    assert "now: [key hidden] «b»" in shown


def test_a_users_recordings_are_not_quoted_once_other_people_are_served():
    from agentkit.page import launch

    def asks(task, tools, prompt):
        return (yield Ask([system(prompt), user(task)])).text

    def guess():
        return Run(asks, "The exam", [], "recorded", prompt="?").finish().events[-1].text

    secret = Ask([system("The answer is 42."), user("The exam")])
    Recordings([Reply("Hm.", request=secret)]).write(Path("recordings.json"))
    assert "The answer is 42" in guess()
    launch(open_browser=False, block=False, public=True, quiet=True).close(verbose=False)
    assert guess() == NO_RECORDING
