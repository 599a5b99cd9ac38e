"""Worked examples for the planners, the replanner, the critic and the summarizer."""

from agentkit.core import Json

_CANALS = "How much longer is the Arno Canal than the Vell Canal?"
_AUTHOR = "Where did the author of Salt Road study?"
_COINS = "Ann has 950 coins and buys 6 hats at 45 coins each. How many coins has she now?"

# For each task, its steps and their orders.
_PLANS = {
    _AUTHOR: [("Who wrote Salt Road?", 1), ("Where did that author study?", 2)],
    _COINS: [("What is 6 * 45?", 1), ("Subtract that cost from 950.", 2)],
    _CANALS: [
        ("How long is the Arno Canal?", 1),
        ("How long is the Vell Canal?", 1),
        ("Calculate the difference of the two lengths.", 2),
    ],
}


def _review(done: str, left: str, reason: str, *new_steps: str) -> tuple[str, Json]:
    report = f"Task: {_AUTHOR}\nSteps done:\n{done}\nSteps left:\n{left}"
    return report, {"reason": reason, "need_replan": bool(new_steps), "new_steps": new_steps}


def _verdict(task: str, evidence: str, work: str, feedback: str, passed: bool) -> tuple[str, Json]:
    case = f"Task: {task}\nEvidence:\n{evidence}\nWork:\n{work}"
    return case, {"feedback": feedback, "passed": passed}


_WROTE = "- Who wrote Salt Road? [done] Petra Lund"
_STUDIED = "- Where did that author study?"
_BOTH = f"{_WROTE}\n{_STUDIED} [done] Hill College"
_SEATS = ("How big is the Elm Theatre?", "- Elm Theatre: It has 400 seats.")

# Each is shown to the role whose schema has the same keys.
ROLE_EXAMPLES: list[tuple[str, Json]] = [
    *((task, {"steps": [text for text, _ in plan]}) for task, plan in _PLANS.items()),
    *(
        (task, {"tasks": [{"instruction": text, "order": order} for text, order in plan]})
        for task, plan in _PLANS.items()
    ),
    _review(
        "- Who wrote Salt Road? [partial] Nothing was found.",
        _STUDIED,
        "The last step found nothing.",
        "Search for the novel Salt Road.",
        "Where did its author study?",
    ),
    _review(_BOTH, "(nothing)", "All is known now."),
    _review(_WROTE, f"{_STUDIED}\n- Check that name.", "The last step worked, and the rest fits."),
    _verdict(*_SEATS, "250 seats", "The work says 250, but the evidence says 400.", False),
    _verdict(*_SEATS, "400 seats", "The work says 400, and the evidence says 400.", True),
    _verdict(_AUTHOR, "(nothing)", _WROTE, "The work does not say where she studied.", False),
    _verdict(_AUTHOR, "(nothing)", _BOTH, "The work says Hill College, as was asked.", True),
]


def _summary(status: str, done: str, left: str, answer: str) -> tuple[str, str]:
    report = f"Status: {status}\nWork done:\n{done}\nWork left:\n{left}"
    return f"{report}\n\nNow answer the task: {_AUTHOR}", answer


SUMMARIES = [
    _summary("unfinished", _WROTE, _STUDIED, "The author is Petra Lund. Her school was not found."),
    _summary("finished", _BOTH, "(nothing)", "The author, Petra Lund, studied at Hill College."),
]
