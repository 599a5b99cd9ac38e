import json
from datetime import date
from typing import Literal
from uuid import UUID, uuid4

import pytest
from pydantic import BaseModel, ConfigDict, Field, RootModel, field_validator

from agentkit import Answer, Ask, Run, tool
from agentkit.core import PatternError
from agentkit.models import Local, Scripted
from agentkit.parsing import read_json
from agentkit.patterns import PATTERNS
from agentkit.tools import local_search
from agentkit.views.bylines import byline
from tests.helpers import act, finish, kinds, of_kind, text_sent_in
from tests.run.test_time_travel import does_everything, tools_for


class Stop(BaseModel):
    town: str


class Trip(BaseModel):
    minutes: int = Field(description="how long the crossing takes")
    day: date
    stops: list[Stop] = []
    fare: int | None = 5

    @field_validator("minutes")
    @classmethod
    def is_whole_fives(cls, minutes):
        if minutes % 5:
            raise ValueError("use a multiple of 5")
        return minutes


GOOD = '{"minutes": 40, "day": "2027-03-01"}'
TRIP = Trip(minutes=40, day=date(2027, 3, 1))


def asks_for(schema):
    def pattern(task, tools):
        parsed = yield from read_json((yield Ask(task, schema=schema)))
        return parsed.value if parsed else Answer("No value.", "bad_format")

    return pattern


def value_from(schema, *replies):
    return Run(asks_for(schema), "Go.", [], Scripted(replies)).finish()


def test_ask_sends_the_classs_schema_and_gives_an_object(endpoint):
    endpoint.replies = [GOOD]
    run = Run(asks_for(Trip), "Go.").finish()
    assert (run.value, kinds(run)) == (TRIP, ["answer"])
    sent = endpoint.bodies[0]
    assert sent["response_format"]["json_schema"]["schema"] == Trip.model_json_schema()
    assert sent["messages"] == [{"role": "user", "content": "Go."}]


def test_the_local_model_is_not_forced_to_make_a_date_of_whatever_it_begins():
    class Film(BaseModel):
        format: str
        shown: list[date]

    body = Local().body_for(Ask("Go.", schema=Film))
    fields = body["response_format"]["json_schema"]["schema"]["properties"]
    assert (list(fields), fields["shown"]["items"]) == (["format", "shown"], {"type": "string"})


def test_nearly_right_json_is_repaired_in_view():
    run = value_from(Trip, "```json\n{'Minutes': '40', 'day': '2027-03-01',}\n```")
    assert (run.value, kinds(run)) == (TRIP, ["repair", "answer"])


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [
        ('{"minutes": "long", "day": "2027-03-01"}', "$.minutes"),
        ('{"minutes": 41, "day": "2027-03-01"}', "use a multiple of 5"),
        ('{"minutes": 40, "day": "Monday"}', "$.day"),
        ('{"minutes": 40, "day": "2027-03-01", "stops": [{}]}', "town"),
    ],
)
def test_the_model_is_told_what_to_correct(wrong, complaint):
    run = value_from(Trip, wrong, GOOD)
    assert run.value == TRIP
    assert complaint in run.log.replies[1].request.messages[-1]["content"]
    never_right = value_from(Trip, wrong, wrong, wrong)
    assert (never_right.value, never_right.stop_reason) == (None, "bad_format")
    assert complaint in never_right.events[-2].text


def test_an_explicit_null_is_not_replaced_by_the_default():
    class Strict(BaseModel):
        model_config = ConfigDict(extra="forbid", strict=True)
        fare: int | None
        day: date

    assert value_from(Trip, GOOD[:-1] + ', "fare": null}').value.fare is None
    assert value_from(Strict, '{"fare": null, "day": "2027-03-01"}').value.fare is None
    schema = {"type": "object", "properties": {"fare": {"type": ["integer", "null"], "default": 5}}}
    assert value_from(schema, '{"fare": null}').value == {"fare": None}


def test_a_loaded_run_gives_its_object_and_still_checks_the_class():
    pattern = asks_for(Trip)
    run = Run(pattern, "Go.", [], Scripted(['{"minutes": 41, "day": "2027-03-01"}']))
    run.step()
    run.save("run.json")
    loaded = Run.load("run.json", model=Scripted([GOOD]), pattern=pattern).finish()
    assert loaded.value == TRIP
    loaded.save("done.json")
    assert Run.load("done.json", pattern=pattern).value == TRIP
    assert Run.load("done.json").value == TRIP.model_dump(mode="json")


def test_something_that_is_no_pydantic_class_is_explained():
    with pytest.raises(PatternError, match="not a pydantic class"):
        Ask("Go.", schema=int)
    with pytest.raises(PatternError, match="must be a pydantic class"):
        Run("react", "Go.", output_type=TRIP)


@pytest.mark.parametrize("name", list(PATTERNS))
def test_every_pattern_can_give_a_typed_answer(name):
    def model(messages):
        is_formatter = messages[0]["content"].startswith("You copy the facts")
        return GOOD if is_formatter else does_everything(messages)

    run = Run(name, "Go.", tools_for(name), Scripted(model), output_type=Trip).finish()
    while run.pending:
        run.approve(run.pending[0].id)
        run.finish()
    assert run.value == TRIP


def test_the_pattern_is_told_what_to_find_and_each_card_has_its_own_author():
    model = Scripted([finish("40 minutes, on 1 March 2027."), GOOD])
    run = Run("react", "Go.", model=model, output_type=Trip, system_prompt="Be kind.").finish()
    instructions = model.requests[0].messages[0]["content"]
    assert "Be kind.\n\nThe final answer must state" in instructions
    assert "- minutes: how long the crossing takes" in instructions
    assert "- the town of each Stop" in instructions
    assert "40 minutes, on 1 March 2027." in text_sent_in(model.requests[1])
    assert kinds(run) == ["thought", "text", "value", "answer"]
    assert [byline(event) for event in run.events[2:]] == ["formatter, scripted", "scripted"]
    assert (run.answer, run.value) == ("40 minutes, on 1 March 2027.", TRIP)
    assert run.fork(3, GOOD.replace("40", "55")).finish().value.minutes == 55


def test_a_fact_that_the_answer_lacks_is_not_demanded_of_the_model():
    model = Scripted([finish("I could not find it."), '{"minutes": null, "day": null}'])
    run = Run("react", "Go.", model=model, output_type=Trip).finish()
    assert (run.value, run.stop_reason) == (None, "missing_fields")
    assert "minutes, day" in of_kind(run, "observation")[0].text
    assert run.answer == "I could not find it."


def test_the_formatters_server_enforces_only_the_shape_and_null_means_the_default():
    class Crossing(BaseModel):
        day: date
        minutes: int = Field(ge=50)
        stops: list[Stop] = Field(default=[], min_length=1)

    reply = '{"day": "2027-03-01", "minutes": 50, "stops": null}'
    model = Scripted(["Hm.", reply.replace("50", "40"), reply])
    run = Run("no_tools", "Go.", model=model, output_type=Crossing).finish()
    assert run.value == Crossing(day=date(2027, 3, 1), minutes=50)
    enforced = json.dumps(model.requests[1].schema)
    assert not any(keyword in enforced for keyword in ("format", "minimum", "minItems"))
    assert "town" in enforced


def test_the_formatter_is_held_to_the_class():
    wrong = GOOD.replace("40", "41")
    run = Run("no_tools", "Go.", model=Scripted(["41.", wrong, GOOD]), output_type=Trip).finish()
    assert run.value == TRIP
    run = Run("no_tools", "Go.", model=Scripted(["41.", *[wrong] * 3]), output_type=Trip).finish()
    assert (run.value, run.stop_reason, run.answer) == (None, "bad_format", "41.")


def test_an_unfinished_answer_gets_no_value():
    model = Scripted([act("calculator", expression="1"), "Perhaps 40."])
    run = Run("react", "Go.", model=model, max_steps=1, output_type=Trip).finish()
    assert (run.value, run.stop_reason, len(model.requests)) == (None, "max_steps", 2)


def test_a_pattern_that_takes_the_class_needs_no_formatter():
    def direct(task, tools, output_type):
        return (yield from asks_for(output_type)(task, tools))

    assert Run(direct, "Go.", [], Scripted([GOOD]), output_type=Trip).finish().value == TRIP


@pytest.mark.parametrize(
    ("output_type", "reply", "expected"),
    [
        (RootModel[list[int]], "[1, 2]", [1, 2]),
        (RootModel[int], "7", 7),
        (RootModel[Literal["yes", "no"]], "no", "no"),
    ],
)
def test_a_list_or_a_plain_value_can_be_the_type(output_type, reply, expected):
    run = Run("no_tools", "Go.", model=Scripted(["Hm.", reply]), output_type=output_type).finish()
    assert run.value.root == expected


def test_a_saved_value_goes_through_its_class_only_once():
    class Fare(BaseModel):
        cents: int = Field(alias="crowns")

        @field_validator("cents")
        @classmethod
        def in_cents(cls, crowns):
            return crowns * 100

    @tool
    def own() -> str:
        """Do nothing."""
        return ""

    run = Run("no_tools", "Go.", [own], Scripted(["3.", '{"crowns": 3}']), output_type=Fare)
    run.finish().save("run.json")
    with_tool = Run.load("run.json", [own], output_type=Fare)
    without_tool = Run.load("run.json", output_type=Fare)
    assert [each.value.cents for each in (run, with_tool, without_tool)] == [300] * 3


def test_rag_gives_only_true_citations_as_data(tmp_path):
    (tmp_path / "ferry.md").write_text("The ferry takes 40 minutes. It leaves at noon.")
    true = {"passage": 1, "quote": "The ferry takes 40 minutes."}
    false = {"passage": 1, "quote": "The ferry takes 4 minutes."}

    def run_with(*citations):
        reply = json.dumps({"citations": citations, "answer": "40 minutes."})
        model = Scripted(['{"query": "ferry"}', reply, reply])
        return Run("rag", "How long?", [local_search(tmp_path)], model).finish()

    run = run_with(true)
    [citation] = run.value["citations"]
    assert (run.value["answer"], citation["quote"]) == ("40 minutes.", true["quote"])
    assert citation["file"] == "ferry.md"
    run.save("run.json")
    assert Run.load("run.json").value == run.value
    mixed = run_with(true, false)
    assert (mixed.stop_reason, mixed.value) == ("false_citation", run.value)
    assert run_with().value["citations"] == []


def formatted(output_type, *replies):
    return Run("no_tools", "Go.", [], Scripted(["Hm.", *replies]), output_type=output_type).finish()


def test_a_class_that_contains_itself_may_lack_a_field_too():
    class Person(BaseModel):
        age: int
        children: list["Person"] = []

    assert formatted(Person, '{"age": null}').stop_reason == "missing_fields"
    assert formatted(Person, '{"age": 30, "children": [{"age": 3}]}').value.children[0].age == 3


def test_the_formatters_reply_is_repaired_or_corrected_like_any_other():
    assert formatted(Trip, GOOD.replace("40", '"40"')).value == TRIP
    run = formatted(Trip, GOOD.replace("40", '"long"'), GOOD)
    assert "'integer'" in of_kind(run, "observation")[0].text


@pytest.mark.parametrize("ask", [value_from, formatted])
def test_wrapped_json_is_not_taken_for_an_object_of_defaults(ask):
    class Place(BaseModel):
        town: str = Field("", pattern=r"^\p{Han}*$")
        people: int = 0

    run = ask(Place, '{"result": {"town": "青山"}}', '{"town": "青山", "people": null}')
    assert run.value == Place(town="青山")


def test_a_loaded_value_is_the_saved_one_or_an_error():
    class Ticket(BaseModel):
        seats: int = Field(3, validation_alias="Seats")
        id: UUID = Field(default_factory=uuid4)

    run = formatted(Ticket, '{"Seats": 5}')
    assert Run.load(run.to_saved(), output_type=Ticket).value == run.value
    direct = value_from(Ticket, '{"Seats": 5}')
    assert Run.load(direct.to_saved(), pattern=asks_for(Ticket)).value == direct.value
    with pytest.raises(ValueError, match="no longer gives the saved value"):
        _ = Run.load(run.to_saved(), output_type=Trip).value


@pytest.mark.parametrize("returned", [b"\xff", {frozenset([1]): 1}, map(str, [1]), Stop])
def test_a_pattern_may_return_what_json_cannot_hold(returned):
    def pattern(task, tools):
        yield Ask(task)
        return returned

    run = Run(pattern, "Go.", [], Scripted(["Hm."])).finish()
    assert (run.answer, "value" in run.events[-1].fields) == (str(returned), False)
    assert run.value is Run.load(run.to_saved(), pattern=pattern).value is returned
