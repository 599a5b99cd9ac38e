from agentkit.core import Json, Message, Reply, assistant, user
from agentkit.models.local.loop_guard import REPEATED, without_loops
from agentkit.parsing import Step

TOOLS: list[Json] = [{"name": "a"}, {"name": "b"}]
CALL_A = Step("Hm.", "a", {"n": 1}).text
FINISH = Step("Hm.", answer="Done.").text


def stubborn(tools: list[Json]) -> Reply:
    """Calls the first tool that it may."""
    text = Step("Hm.", tools[0]["name"], {"n": 1}).text if tools else FINISH
    return Reply(text, completion_tokens=10, seconds=1, sent={"allowed": tools})


def after(*turns: Message) -> Reply:
    return without_loops(stubborn, TOOLS, [user("Go."), *turns])


def did(call: str, result: str = "fine") -> list[Message]:
    return [assistant(call), user(f"Observation: {result}")]


def test_a_repeat_is_asked_again_and_reported_with_its_cost() -> None:
    reply = after(*did(CALL_A))
    assert (reply.text, reply.repairs) == (FINISH, [REPEATED.format(tool="a")])
    assert reply.sent == {"allowed": []}
    assert (reply.completion_tokens, reply.seconds) == (20, 2)


def test_other_arguments_or_a_new_task_make_a_new_call() -> None:
    assert after(*did(Step("Hm.", "a", {"n": 2}).text)).text == CALL_A
    assert after(*did(CALL_A), assistant(FINISH), user("Again.")).text == CALL_A


def test_an_error_earns_one_more_try_and_a_rejection_none() -> None:
    failed = did(CALL_A, "Error: busy")
    assert after(*failed).text == CALL_A
    assert after(*failed, *failed).text == FINISH
    assert after(*did(CALL_A, "A person rejected this call, so it did not run.")).text == FINISH
