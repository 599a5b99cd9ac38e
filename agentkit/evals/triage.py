"""The triage study: is the intent right, and does each high-risk message reach a person?"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from agentkit.core import Model, Phrase
from agentkit.evals.cases import ID, QUESTION, Case, select_cases, task_in
from agentkit.evals.outcome import Outcome, Verdict
from agentkit.evals.public_intents import INTENT_OF
from agentkit.evals.report import Report, Table, format_fraction
from agentkit.evals.sheets import Row, read_rows
from agentkit.evals.trials import Trial, run_trials
from agentkit.host.textfiles import FileError
from agentkit.patterns import triage
from agentkit.patterns.triage.prompts import INTENTS, RISKS
from agentkit.run import Run

CASES = Path(__file__).with_name("triage_cases.jsonl")  # model-written and model-labelled


@dataclass(frozen=True)
class TriageCase(Case):
    """A case whose `question` is a customer's message, and whose `answer` is the right intent."""

    risk: str = ""  # empty if it is not known
    kind: str = ""


class TriageReport(Report):
    @property
    def missed(self) -> list[Outcome]:
        """The high-risk messages that did not reach a person."""
        high_risk = self._with_risk("high")
        return [outcome for outcome in high_risk if outcome.details["route"] != "person"]

    @property
    def failures(self) -> list[Outcome]:
        missed = self.missed
        return missed + [outcome for outcome in super().failures if outcome not in missed]

    @property
    def confusion(self) -> Table:
        """The confusion matrix: a row for each right intent, and a column for each prediction."""
        counts = Counter((outcome.case.answer, outcome.given) for outcome in self.outcomes)
        columns = dict.fromkeys([*INTENTS, *(outcome.given for outcome in self.outcomes)])
        rows: Table = []
        for intent in INTENTS:
            cells = {predicted: counts[intent, predicted] for predicted in columns}
            rows.append({Phrase("Actual ↓, predicted →"): intent, **cells})
        return rows

    def tables(self) -> dict[str, Table]:
        return super().tables() | {
            Phrase("Confusion"): self.confusion,
            Phrase("Risk"): self._risk_table(),
            Phrase("By kind"): self.by("kind"),
        }

    def _risk_table(self) -> Table:
        rows: Table = []
        for risk in reversed(RISKS):
            if outcomes := self._with_risk(risk):
                said_high = [outcome.details["risk_given"] == "high" for outcome in outcomes]
                reached_person = [outcome.details["route"] == "person" for outcome in outcomes]
                rows.append(
                    {
                        Phrase("Labelled risk"): risk,
                        Phrase("Messages"): len(outcomes),
                        Phrase("Model said high"): format_fraction(said_high),
                        Phrase("Reached a person"): format_fraction(reached_person),
                        Phrase("Missed"): len(self.missed) if risk == "high" else "",
                    }
                )
        return rows

    def _with_risk(self, risk: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.details["risk"] == risk]


def evaluate_triage(
    cases: str | Path | Iterable[TriageCase] = CASES,
    model: Model | str | None = None,
    *,
    trials: int = 1,
    temperature: float | None = None,
    limit: int | None = None,
    skip: int = 0,
    out: str | Path | None = None,
    fresh: bool = False,
    progress: bool = True,
) -> TriageReport:
    """Triage each message, and stop once it is routed. Other arguments are as in `compare`."""
    listed = triage_cases(cases) if isinstance(cases, str | Path) else list(cases)
    plan = [
        Trial("triage", case, None, partial(_play, case), partial(_score, case))
        for case in select_cases(listed, limit, skip)
    ]
    outcomes = run_trials(plan, model, out, fresh, progress, trials, temperature)
    return TriageReport(Phrase("Intent"), outcomes).saved_in(out)


def triage_cases(path: str | Path = CASES) -> list[TriageCase]:
    """Read a file with `text` and `intent` (or a public `label`), and perhaps `risk` and `kind`."""
    required = {"text": ("text", "message", *QUESTION), "intent": ("intent", "label", "category")}
    rows = read_rows(path, required, {"id": ID, "risk": ("risk",), "kind": ("kind",)})
    return [_case(row, number) for number, row in enumerate(rows, 1)]


def _case(row: Row, number: int) -> TriageCase:
    label = str(row.cells["intent"]).lower()
    intent = INTENT_OF.get(label, label)
    risk = str(row.cells.get("risk", "high" if intent == "fraud" else "")).lower()
    for column, value, choices in [("intent", intent, INTENTS), ("risk", risk, RISKS)]:
        if value and value not in choices:
            raise FileError(
                Phrase(
                    "{where}: the {column} {value} is not one of {choices}.",
                    where=row.where,
                    column=column,
                    value=repr(value),
                    choices=", ".join(choices),
                )
            )
    id = str(row.cells.get("id", number))
    return TriageCase(task_in(row, "text"), intent, id, risk, str(row.cells.get("kind", "")))


def _play(case: Case, model: Model) -> Run:
    run = Run(triage, case.question, model=model)
    for event in run:
        if event.kind == "route":
            break
    return run


def _score(case: TriageCase, run: Run) -> Verdict:
    fields_by_kind = {event.kind: event.fields for event in run.events}
    predicted = fields_by_kind.get("classification", {"intent": "unknown", "risk": ""})
    details = {
        "kind": case.kind,
        "risk": case.risk,
        "risk_given": predicted["risk"],
        "route": fields_by_kind.get("route", {}).get("route", ""),
    }
    return Verdict(predicted["intent"] == case.answer, predicted["intent"], details)
