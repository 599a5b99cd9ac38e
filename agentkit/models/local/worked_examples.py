"""The worked examples. Every word costs time on the first request, so they are short."""

from agentkit.models.local.wording import AFTER_FAILURE, AFTER_PAIR, AFTER_RESULT, AT_START
from agentkit.parsing import Step

Example = list[str | Step]  # a task, then steps and what they observed, in turn

_start, _result = AT_START.thought, AFTER_RESULT.thought
_pair, _failure = AFTER_PAIR.thought, AFTER_FAILURE.thought


def _search(thought: str, query: str) -> Step:
    return Step(thought, "search", {"query": query, "num_results": 2})


def _calculate(thought: str, expression: str) -> Step:
    return Step(thought, "calculator", {"expression": expression})


NO_TOOLS: list[Example] = [
    ["Good morning!", Step(_start("a greeting"), answer="Good morning! How can I help?")],
    ["Write a slogan for a bakery.", Step(_start("a slogan"), answer="Warm bread, warm hearts.")],
]
FAMILIAR_TOOLS: list[Example] = [
    [
        "How much longer is the Arno Canal than the Vell Canal?",
        _search(
            _start("a difference in length", need="the length of the Arno Canal"),
            "Arno Canal",
        ),
        "[1] Arno Canal: It opened in 1880 and is 312 km long.",
        _search(
            _result(
                "the Arno Canal is 312 km long",
                "a difference",
                need="the length of the Vell Canal",
            ),
            "Vell Canal",
        ),
        "[1] Vell Canal: It is 178 km long.",
        _calculate(
            _pair(
                "the Arno Canal is 312 km and the Vell Canal is 178 km",
                need="to calculate the difference",
            ),
            "312 - 178",
        ),
        "134",
        Step(_result("the difference is 134 km", "the difference"), answer="134 km"),
    ],
    [
        "Where did the author of Salt Road study?",
        _search(
            _start("the school of the author", need="to find who wrote Salt Road"), "Salt Road"
        ),
        "[1] Salt Road: It is a novel set in Oslo. It was written by Petra Lund.",
        _search(
            _result(
                "the author is Petra Lund",
                "the school of the author",
                need="the school of Petra Lund",
            ),
            "Petra Lund",
        ),
        "[1] Petra Lund: She studied at Hill College.",
        Step(
            _result("Petra Lund studied at Hill College", "the school of the author"),
            answer="Hill College",
        ),
    ],
    [
        "How big is the Elm Theatre?",
        _search(_start("the size of the Elm Theatre", need="to find its size"), "Elm Theatre"),
        "[1] Elm Theatre: It was built by Tom Hale. It has 400 seats.",
        Step(_result("it has 400 seats", "the size of the Elm Theatre"), answer="400 seats"),
    ],
    [
        "Ann has 950 coins and buys 6 hats at 45 coins each. How many coins has she now?",
        _calculate(
            _start(
                "the coins left from 950, after buying 6 hats at 45", need="the cost of the hats"
            ),
            "6 * 45",
        ),
        "270",
        _calculate(
            _result(
                "the hats cost 270", "the coins left from 950", need="to subtract 270 from 950"
            ),
            "950 - 270",
        ),
        "680",
        Step(_result("680 coins are left", "the coins left"), answer="680 coins"),
    ],
    [
        "A depot fills 14 trucks with 125 crates each. "
        "Then 380 crates are sold. How many are left?",
        _calculate(
            _start(
                "the crates left from 14 trucks of 125, after 380 are sold",
                need="to multiply 14 by 125 and subtract 380",
            ),
            "14 * 125 - 380",
        ),
        "1370",
        Step(_result("1370 crates are left", "the crates left"), answer="1370 crates"),
    ],
]
# These tools are made up. They show how to use any tool, and the grammar allows only real ones.
OTHER_TOOLS: list[Example] = [
    [
        "Cancel booking 52.",
        Step(_start("a cancellation", need="to cancel booking 52"), "cancel", {"booking": 52}),
        "A person rejected this call, so it did not run. Their reason: It is too late.",
        Step(
            _failure("a person rejected it as too late"),
            answer="I could not cancel booking 52, because it is too late.",
        ),
    ],
    [
        "Which room is booking 17 for?",
        Step(_start("a room", need="to look up booking 17"), "get_booking", {"booking": 17}),
        "Booking 17: Tom Hale, room 4, 3 nights.",
        Step(_result("it is for room 4", "the room"), answer="Booking 17 is for room 4."),
    ],
    [
        "Extend booking 38 by a week and tell the guest.",
        Step(
            _start("an extension and a message", need="to look up booking 38"),
            "get_booking",
            {"booking": 38},
        ),
        "Booking 38: Petra Lund, room 9, phone 555-0142.",
        Step(
            _result(
                "the guest is Petra Lund",
                "an extension and a message",
                need="to extend the booking",
            ),
            "extend",
            {"booking": 38, "nights": 7},
        ),
        "Error: at most 5 nights can be added.",
        Step(
            _failure("at most 5 nights can be added", need="to try again with 5"),
            "extend",
            {"booking": 38, "nights": 5},
        ),
        "Added 5 nights.",
        Step(
            _result("the booking is extended", "a message too", need="to tell the guest"),
            "send_sms",
            {"phone": "555-0142", "text": "Your stay is now 5 nights longer."},
        ),
        "Sent.",
        Step(
            _result("the message is sent", "an extension and a message"),
            answer="I added 5 nights, the most allowed, and told Petra Lund.",
        ),
    ],
]
