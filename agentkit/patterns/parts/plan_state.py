"""A plan and the progress made on it. Each pattern that plans keeps one."""

from dataclasses import dataclass, field

from agentkit.core import Answer, Phrase, Plan, Reply


@dataclass
class PlanStep:
    text: str
    order: int  # steps with the same order may run at the same time
    status: str = "waiting"  # later "running", then "done", "partial" or "failed"; or "replaced"
    result: str = ""

    def __str__(self) -> str:
        if self.status == "waiting":
            return self.text
        return f"{self.text} [{self.status}] {self.result}"


@dataclass
class PlanState:
    """The steps of a plan. Each method that changes them returns a `Plan` note to yield."""

    steps: list[PlanStep]
    reply: Reply = field(repr=False)  # the reply that made the plan; a fork at any Plan replaces it
    replans: int = 0

    @property
    def waiting(self) -> list[PlanStep]:
        return [step for step in self.steps if step.status == "waiting"]

    @property
    def tried(self) -> list[PlanStep]:
        return [step for step in self.steps if step.status in ("done", "partial", "failed")]

    @property
    def is_repeating_itself(self) -> bool:
        """Whether the replanner wants a step that has already been tried twice."""
        if not self.replans or not self.waiting:
            return False
        tried = [_words_in(step) for step in self.tried]
        return tried.count(_words_in(self.waiting[0])) >= 2

    def show(self, change: str, is_progress: bool = False) -> Plan:
        steps = [
            {"text": step.text, "order": step.order, "status": step.status} for step in self.steps
        ]
        return Plan(steps, change, self.replans, is_progress, reply=self.reply)

    def start(self, step: PlanStep) -> Plan:
        step.status = "running"
        return self.show(Phrase("Started: {step}", step=step.text), is_progress=True)

    def end(self, step: PlanStep, answer: Answer) -> Plan:
        step.result = answer.text
        if answer.stop_reason == "finished":
            step.status = "done"
            change = Phrase("Done: {step}\n→ {result}", step=step.text, result=step.result)
        elif answer.stop_reason == "max_steps":
            step.status = "partial"
            change = Phrase("Partial: {step}\n→ {result}", step=step.text, result=step.result)
        else:
            step.status = "failed"
            change = Phrase("Failed: {step}\n→ {result}", step=step.text, result=step.result)
        return self.show(change, is_progress=True)

    def replace_waiting(self, texts: list[str], reply: Reply) -> Plan:
        """Replace the steps that are still waiting. The steps that were tried stay as they are."""
        for step in self.waiting:
            step.status = "replaced"
        self.steps += sequential_steps(texts, first=len(self.tried) + 1)
        self.replans += 1
        self.reply = reply
        return self.show(Phrase("Replan {number}", number=self.replans))


def sequential_steps(texts: list[str], first: int = 1) -> list[PlanStep]:
    """Make steps that run one after another, leaving out any empty text."""
    texts = [text for text in texts if text.strip()]
    return [PlanStep(text, order) for order, text in enumerate(texts, first)]


def _words_in(step: PlanStep) -> list[str]:
    return step.text.lower().strip(" .。").split()
