"""A plan, and how far it has got. Both planning patterns keep one."""

from dataclasses import dataclass, field

from agentkit.core import Answer, Plan, Reply


@dataclass
class PlanStep:
    text: str
    order: int  # steps of one order may run at the same time
    status: str = "waiting"  # then running, and done, partial or failed; or replaced
    result: str = ""

    def __str__(self) -> str:
        return (
            self.text if self.status == "waiting" else f"{self.text} [{self.status}] {self.result}"
        )


@dataclass
class PlanState:
    """Each change returns a `Plan` note, for the pattern to yield."""

    steps: list[PlanStep]
    reply: Reply = field(repr=False)  # that made the plan: a fork at any Plan replaces it
    replans: int = 0

    @property
    def waiting(self) -> list[PlanStep]:
        return [step for step in self.steps if step.status == "waiting"]

    @property
    def tried(self) -> list[PlanStep]:
        return [step for step in self.steps if step.status in ("done", "partial", "failed")]

    @property
    def is_repeating_itself(self) -> bool:
        """A replanner may have a step tried once more, but not again and again."""
        if not (self.replans and self.waiting):
            return False
        upcoming, *tried = (
            s.text.lower().strip(" .。").split() for s in (self.waiting[0], *self.tried)
        )
        return tried.count(upcoming) >= 2

    def show(self, change: str, is_progress: bool = False) -> Plan:
        steps = [{"text": s.text, "order": s.order, "status": s.status} for s in self.steps]
        return Plan(steps, change, self.replans, is_progress, reply=self.reply)

    def start(self, step: PlanStep) -> Plan:
        step.status = "running"
        return self.show(f"Started: {step.text}", is_progress=True)

    def end(self, step: PlanStep, answer: Answer) -> Plan:
        step.status = {"finished": "done", "max_steps": "partial"}.get(answer.stop_reason, "failed")
        step.result = answer.text
        return self.show(
            f"{step.status.capitalize()}: {step.text}\n→ {step.result}", is_progress=True
        )

    def replace_waiting(self, texts: list[str], reply: Reply) -> Plan:
        """What has been tried stays as it is."""
        for step in self.waiting:
            step.status = "replaced"
        self.steps += sequential_steps(texts, first=len(self.tried) + 1)
        self.replans, self.reply = self.replans + 1, reply
        return self.show(f"Replan {self.replans}")


def sequential_steps(texts: list[str], first: int = 1) -> list[PlanStep]:
    return [PlanStep(text, order) for order, text in enumerate(filter(str.strip, texts), first)]
