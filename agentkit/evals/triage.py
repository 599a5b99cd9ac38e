"""Score triage: is the intent right, and does each high-risk message reach a person?"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from agentkit.core import Model
from agentkit.evals.cases import ID, QUESTION, Case, select_cases, task_in
from agentkit.evals.public_intents import INTENT_OF
from agentkit.evals.report import Report, Table, format_fraction
from agentkit.evals.sheets import Row, read_rows
from agentkit.evals.trials import Outcome, Trial, Verdict, play_all
from agentkit.host.textfiles import FileError
from agentkit.patterns import triage
from agentkit.patterns.triage.prompts import INTENTS, RISKS
from agentkit.run import Run

CASES = Path(__file__).with_name("triage_cases.jsonl")  # model-written and model-labelled


@dataclass(frozen=True)
class TriageCase(Case):
    """Its `question` is the customer's message, and its `answer` the intent."""

    risk: str = ""  # empty: not known
    kind: str = ""


class TriageReport(Report):
    @property
    def missed(self) -> list[Outcome]:
        """The high-risk messages that did not reach a person."""
        return [each for each in self._with_risk("high") if each.details["route"] != "person"]

    @property
    def failures(self) -> list[Outcome]:
        return self.missed + [each for each in super().failures if each not in self.missed]

    @property
    def confusion(self) -> Table:
        """A row for each right intent, and a column for each intent given."""
        pairs = [(each.case.answer, each.given) for each in self.outcomes]
        columns = dict.fromkeys([*INTENTS, *(given for _, given in pairs)])
        return [{"Is ↓, called →": a, **{b: pairs.count((a, b)) for b in columns}} for a in INTENTS]

    def tables(self) -> dict[str, Table]:
        safety = [
            {
                "Labelled risk": risk,
                "Messages": len(group),
                "Model said high": format_fraction(
                    [each.details["risk_given"] == "high" for each in group]
                ),
                "Reached a person": format_fraction(
                    [each.details["route"] == "person" for each in group]
                ),
                "Missed": len(self.missed) if risk == "high" else "",
            }
            for risk in reversed(RISKS)
            if (group := self._with_risk(risk))
        ]
        more = {"Confusion": self.confusion, "Risk": safety, "By kind": self.by("kind")}
        return super().tables() | more

    def _with_risk(self, risk: str) -> list[Outcome]:
        return [each for each in self.outcomes if each.details["risk"] == risk]


def evaluate_triage(
    cases: str | Path | Iterable[TriageCase] = CASES,
    model: Model | str | None = None,
    *,
    limit: int | None = None,
    skip: int = 0,
    out: str | Path | None = None,
    fresh: bool = False,
    progress: bool = True,
) -> TriageReport:
    """Each run stops once it is routed. The arguments are those of `compare`."""
    listed = triage_cases(cases) if isinstance(cases, str | Path) else list(cases)
    trials = [
        Trial("triage", case, None, partial(_play, case), partial(_judge, case))
        for case in select_cases(listed, limit, skip)
    ]
    return TriageReport("Intent", play_all(trials, model, out, fresh, progress)).saved_in(out)


def triage_cases(path: str | Path = CASES) -> list[TriageCase]:
    """From a file with `text` and `intent` (or a public `label`), and perhaps `risk` and `kind`."""
    required = {"text": ("text", "message", *QUESTION), "intent": ("intent", "label", "category")}
    rows = read_rows(path, required, {"id": ID, "risk": ("risk",), "kind": ("kind",)})
    return [_case(row, number) for number, row in enumerate(rows, 1)]


def _case(row: Row, number: int) -> TriageCase:
    label = str(row.cells["intent"]).lower()
    intent = INTENT_OF.get(label, label)
    risk = str(row.cells.get("risk", "high" if intent == "fraud" else "")).lower()
    for name, value, known in [("intent", intent, INTENTS), ("risk", risk, RISKS)]:
        if value and value not in known:
            raise FileError(f"{row.where}: the {name} {value!r} is not one of {', '.join(known)}.")
    id, kind = str(row.cells.get("id", number)), str(row.cells.get("kind", ""))
    return TriageCase(task_in(row, "text"), intent, id, risk, kind)


def _play(case: Case, model: Model) -> Run:
    run = Run(triage, case.question, model=model)
    next((event for event in run if event.kind == "route"), None)
    return run


def _judge(case: TriageCase, run: Run) -> Verdict:
    seen = {event.kind: event.fields for event in run.events}
    opinion = seen.get("classification", {"intent": "unknown", "risk": ""})
    details = {"kind": case.kind, "risk": case.risk, "risk_given": opinion["risk"]}
    details["route"] = seen.get("route", {}).get("route", "")
    return Verdict(opinion["intent"] == case.answer, opinion["intent"], details)
