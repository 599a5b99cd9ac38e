"""Long-term memory: in Python, on the command line, in the service and on the page."""

import pytest

from agentkit import Call, Run
from agentkit.cli import main
from agentkit.models import Scripted
from agentkit.server.app import running
from agentkit.sessions import NotFound, Store
from agentkit.sessions.memory import MAX_FACTS
from tests.page.conftest import Tab, start  # noqa: F401
from tests.server.client import ask, connect, follows_orders, new_session

REMEMBER, RECALL = 'remember {"fact": "Likes <plums>"}', "recall {}"


def result(memory, name, **args):
    script = Scripted([Call(name, args), "Done."])
    return Run("function_calling", "Go", memory.tools(), script).finish().events[1].text


def test_it_outlasts_the_store_and_is_kept_once_and_apart():
    for _ in range(2):
        assert result(Store().memory("米娅"), "remember", fact="猫叫\x00胡椒") == "Remembered."
    mia, omar = Store().memory("米娅"), Store().memory("%")
    assert result(mia, "recall") == "- 猫叫\x00胡椒" and "Nothing" in result(omar, "recall")
    with pytest.raises(NotFound):
        omar.forget(mia.facts()[0].id)
    omar.forget_all()
    mia.forget(mia.facts()[0].id)
    assert mia.texts() == []


def test_a_large_memory_is_searched_and_a_full_one_says_so():
    memory = Store().memory("mia")
    for fact in ["My cat is Pepper", *(f"Fact {number}" for number in range(MAX_FACTS - 1))]:
        memory.add(fact)
    recalled = result(memory, "recall", query="cats").splitlines()
    assert recalled[:2] == ["10 of 200 facts, from the oldest to the newest:", "- My cat is Pepper"]
    assert "is full" in result(memory, "remember", fact="One more")
    assert "500 characters" in result(memory, "remember", fact="a" * 501)


def memory_of(*facts):
    memory = Store().memory("mia")
    for fact in facts:
        memory.add(fact)
    return memory


def test_a_fact_that_holds_again_is_the_newest():
    memory = memory_of("Lives in Leeds", "Lives in Oban", "Lives in Leeds")
    assert result(memory, "recall").splitlines()[1:] == ["- Lives in Oban", "- Lives in Leeds"]


def test_the_newest_of_many_similar_facts_come_back():
    weights = [f"Weighs {kilos} kg" for kilos in range(60, 72)]
    memory = memory_of(*weights, *(f"Read book {number}" for number in range(20)))
    recalled = result(memory, "recall", query="What does she weigh?")
    assert "Weighs 71 kg" in recalled and "Weighs 60 kg" not in recalled


def test_a_chinese_question_finds_a_fact_in_other_words():
    memory = memory_of("家里养了一只猫，名叫汤圆", *(f"我的第{n}门课在周三" for n in range(18)))
    assert "汤圆" in result(memory, "recall", query="我的猫叫什么")


def test_on_the_command_line(endpoint, capsys):
    def output_of(*arguments):
        assert main(arguments) == 0
        return capsys.readouterr().out

    endpoint.always = follows_orders
    output_of("run", "function-calling", REMEMBER, "--user", "mia")
    assert "Likes <plums>" in output_of("run", "function-calling", RECALL, "--user", "mia")
    assert "Nothing is" in output_of("run", "function-calling", RECALL, "--tools", "recall")
    id = output_of("memory", "mia").split()[0]
    assert output_of("memory", "mia", "--forget", id) == "Nothing is remembered of mia.\n"


def test_in_the_service(endpoint):
    endpoint.always = follows_orders
    with running() as url, connect(url) as http:
        ask(http, new_session(http), REMEMBER, user="mia")
        answers = [
            ask(http, new_session(http), RECALL, user=u)["answer"] for u in ("mia", "omar", None)
        ]
        assert ["plums" in answer for answer in answers] == [True, False, False]
        (fact,) = http.get("/memories?user=mia").json()
        assert http.delete(f"/memories/{fact['id']}?user=omar").status_code == 404
        assert http.delete(f"/memories/{fact['id']}?user=mia").status_code == 204
        assert http.get("/memories?user=mia").json() == []
        assert http.get("/memories?user=%00").status_code == 422


def test_on_the_page_each_browser_has_its_own_across_a_restart(endpoint, start):  # noqa: F811
    endpoint.always = follows_orders

    def visitor(url, cookies=None):
        tab = Tab(url, cookies=cookies)
        tab.press("pick_pattern", "function_calling")
        tab.press("pick_tools", ["remember", "recall"])
        return tab

    mia = visitor(start()[0])
    mia.ask(REMEMBER)
    mia.sees("Result: Remembered.")
    url, _ = start()
    mia, omar = visitor(url, mia.http.cookies), visitor(url)
    omar.ask(RECALL)
    omar.sees("Result: Nothing is remembered")
    mia.press("open_drawer", "memory")
    mia.sees("Likes &lt;plums&gt;")
    mia.press("forget_all_facts")
    assert "plums" in mia.sees("Press again")
    mia.press("forget_all_facts")
    assert "plums" not in mia.screen()
