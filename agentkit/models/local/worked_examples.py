"""The worked examples. Every word costs time on the first request, so they are short."""

from agentkit.models.local.kinds import CALCULATE, LOOK_UP, NO_TOOL, USE
from agentkit.parsing import Step

Example = list[str | Step]  # a task, then steps and what they observed, in turn


def _search(thought: str, query: str) -> Step:
    return Step(thought, "search", {"query": query})


def _sum(words: str, expression: str) -> Step:
    return Step(f"{words} {expression}", "calculator", {"expression": expression})


def _finish(answer: str, thought: str = "") -> Step:
    return Step(thought, answer=answer)


_NO_TOOL: list[Example] = [
    ["Good morning!", _finish("Good morning! How can I help?", "This needs no tool.")],
    ["Write a slogan for a bakery.", _finish("Warm bread, warm hearts.", "This needs no tool.")],
]
_LOOK_UPS: list[Example] = [
    [
        "How much longer is the Arno Canal than the Vell Canal?",
        _search(
            "I must look up both canals. Then I will calculate the difference.",
            "Arno Canal Vell Canal",
        ),
        "[1] Arno Canal: It opened in 1880 and is 312 km long.\n[2] Vell Canal: It is 178 km long.",
        _sum(
            "The result says that the Arno Canal is 312 km and the Vell Canal is 178 km. "
            "Now I must calculate. The difference is",
            "312 - 178",
        ),
        "134",
        _finish("134 km"),
    ],
    [
        "Where did the author of Salt Road study?",
        _search(
            "I must look up who the author of Salt Road is. "
            "Then I will look up where they studied.",
            "Salt Road",
        ),
        "[1] Salt Road: It is a novel by Petra Lund.\n[2] Salt Mine: Its author studied in Oslo.",
        _search(
            "The result says that the author is Petra Lund. Now I must look up Petra Lund.",
            "Petra Lund",
        ),
        "[1] Petra Lund: She was born in 1950 and studied at Hill College.",
        _finish("Hill College", "The result says that Petra Lund studied at Hill College."),
    ],
    [
        "Are Tom Hale and Eva Roos both poets?",
        _search("I must look up Tom Hale and Eva Roos. Then I will answer.", "Tom Hale Eva Roos"),
        "[1] Eva Roos: She is a Dutch poet.\n[2] Tom Hale: He was a builder.",
        _finish("no", "The result says that Tom Hale was a builder and Eva Roos is a poet."),
    ],
    [
        "What do 4 nights at the Linden Inn cost?",
        _search(
            "I must look up the price of one night. Then I will calculate 4 times that.",
            "Linden Inn night",
        ),
        "[1] Linden Inn: It has 30 rooms. A night costs 85 euros.",
        _sum("The result says that a night costs 85 euros. Now I must calculate. 4 cost", "4 * 85"),
        "340",
        _finish("340 euros"),
    ],
    [
        "Which firm built the theatre that opened in Lyon in 1904?",
        _search(
            "I must look up that theatre. Then I will answer.", "theatre opened Lyon 1904 built"
        ),
        "[1] Elm Theatre: It opened in Lyon in 1904, and was built by Faure & Sons.",
        _finish("Faure & Sons", "The result says that the Elm Theatre was built by Faure & Sons."),
    ],
    [
        "In what year was the builder of the Oak Gate born?",
        _search(
            "I must look up who the builder of the Oak Gate is. Then I will look up their birth.",
            "Oak Gate",
        ),
        "[1] Oak Gate: It dates from 1720. It was built by Jan Moser.",
        _search(
            "The result says that the builder is Jan Moser. Now I must look up Jan Moser.",
            "Jan Moser",
        ),
        "[1] Jan Moser: He was a mason (1681-1750).",
        _finish("1681", "The result says that Jan Moser was born in 1681."),
    ],
]
# Each line restates a fact of the task and then uses it. Given a plan to state first, or a bare
# "The hats cost", it begins a sum before it has thought which numbers belong in it.
_SUMS: list[Example] = [
    [
        "What is 15% of 4820, plus the square root of 1369?",
        _sum("15% is 0.15, so the sum is", "0.15 * 4820 + sqrt(1369)"),
        "760",
        _finish("760"),
    ],
    [
        "What is the square root of 7056?",
        _sum("The square root of 7056 is", "sqrt(7056)"),
        "84",
        _finish("84"),
    ],
    [
        "Ann has 950 coins and buys 6 hats at 45 coins each. How many coins has she now?",
        _sum("Ann buys 6 hats at 45 coins each, so she spends", "6 * 45"),
        "270",
        _sum("She had 950 coins, so she now has", "950 - 270"),
        "680",
        _finish("680 coins"),
    ],
    [
        "A club has 18 boats and 9 oars. After 37 members left, 52 remain. How many were there?",
        _sum("37 members left and 52 remain, so at first there were", "37 + 52"),
        "89",
        _finish("89 members"),
    ],
    [
        "Two kilns, built in 1990, fired 1240 and 860 pots. The pots fill crates of 30. "
        "How many crates are there?",
        _sum("The kilns fired 1240 and 860 pots, so the number of pots is", "1240 + 860"),
        "2100",
        _sum("Each crate holds 30 pots, so the number of crates is", "2100 / 30"),
        "70",
        _finish("70 crates"),
    ],
]
# These tools are made up. They show how to use any tool, and the grammar allows only real ones.
_OTHER_TOOLS: list[Example] = [
    [
        "Which room is booking 17 for?",
        Step(
            "I must use a tool to look up booking 17. That tool is get_booking.",
            "get_booking",
            {"booking": 17},
        ),
        "Booking 17: room 4, 3 nights.",
        _finish("Booking 17 is for room 4.", "The result says that it is for room 4."),
    ],
    [
        "Cancel booking 52.",
        Step(
            "I must use a tool to cancel booking 52. That tool is cancel.",
            "cancel",
            {"booking": 52},
        ),
        "Error: 503, overloaded. Retry.",
        Step(
            "The error says that it is overloaded. So I will try again.", "cancel", {"booking": 52}
        ),
        "Error: past bookings are kept for ever.",
        _finish(
            "I could not cancel booking 52, because past bookings are kept.",
            "The error says that past bookings are kept. No call can change that.",
        ),
    ],
    [
        "Wake Mr Bell in room 6 on 9 June 2028 at 4 pm.",
        Step(
            "I must use a tool to wake Mr Bell. That tool is wake.",
            "wake",
            {"room": 6, "when": "9 June 2028 at 4 pm"},
        ),
        "Error: write the time like 2001-12-25 08:15.",
        Step(
            "The error says that the time has another form. The task says 9 June 2028 at 4 pm. "
            'Written that way, it is 2028-06-09 16:00. So I will use when="2028-06-09 16:00".',
            "wake",
            {"room": 6, "when": "2028-06-09 16:00"},
        ),
        "Error: the room is shared, so give guest.",
        Step(
            "The error says that guest is missing. The task says the guest is Mr Bell. "
            'So I will use guest="Mr Bell".',
            "wake",
            {"room": 6, "when": "2028-06-09 16:00", "guest": "Mr Bell"},
        ),
        "The call is set.",
        _finish("I set the call for Mr Bell.", "The result says that the call is set."),
    ],
    [
        "Extend booking 38 by 2 weeks, in a room for two.",
        Step(
            "I must use a tool to extend booking 38. That tool is extend.",
            "extend",
            {"booking": 38, "stay": 2, "room": "for two"},
        ),
        "Error: stay is in nights, such as 5.",
        Step(
            "The error says that stay is in nights. The task says 2 weeks, and a week is 7 nights. "
            "Written that way, it is 14. So I will use stay=14.",
            "extend",
            {"booking": 38, "stay": 14, "room": "for two"},
        ),
        "Error: room must be single, double or suite.",
        Step(
            "The error says that room is single, double or suite. The task says a room for two. "
            'The closest to that is double. So I will use room="double".',
            "extend",
            {"booking": 38, "stay": 14, "room": "double"},
        ),
        "Error: stay must be from 1 to 10.",
        Step(
            "The error says that stay is from 1 to 10. The task says 14, which is too high. "
            "The closest to that is 10. So I will use stay=10.",
            "extend",
            {"booking": 38, "stay": 10, "room": "double"},
        ),
        "Error: the booking is locked. Use unlock.",
        Step("The error says that it is locked. So I must call unlock.", "unlock", {"booking": 38}),
        "Unlocked.",
        Step(
            "The result says that it is unlocked. Now I can call extend again.",
            "extend",
            {"booking": 38, "stay": 10, "room": "double"},
        ),
        "Added 10 nights.",
        _finish("I added 10 nights to booking 38.", "The result says that 10 nights were added."),
    ],
]
EXAMPLES = {NO_TOOL: _NO_TOOL, LOOK_UP: _LOOK_UPS, CALCULATE: _SUMS, USE: _OTHER_TOOLS}
