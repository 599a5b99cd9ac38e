"""In a class, a person's language, task and settings are kept after their tab has closed."""

from agentkit.classroom.members import Choices
from agentkit.page.state.visit import Visit


def remember_choices(visit: Visit) -> None:
    """Copy a tab's choices to its person, so that they are saved with the class."""
    if not visit.member:
        return
    boxes = ["system_prompt", "breakpoint", *visit.menu.limits]
    with visit.lock:
        visit.sync()
        visit.member.restore_problem = ""
        visit.member.choices = Choices(
            visit.language,
            visit.entry.id,
            visit.drafts["task"] if visit.task_box.differs_from_run else None,
            visit.preferences.model,
            visit.preferences.tools,
            {box: visit.drafts[box] for box in boxes if visit.drafts[box]},
        )


def restore_choices(visit: Visit) -> None:
    """Give a new tab the choices that its person made in an earlier one."""
    choices = visit.member.choices if visit.member else None
    if not choices:
        return
    visit.language = choices.language
    visit.preferences.tools = choices.tools
    if choices.model in visit.preferences.models:  # an own endpoint is not kept, nor is its key
        visit.preferences.model = choices.model
    for box, text in choices.settings.items():
        visit.drafts.fill(box, text)
    visit.sync()
    if choices.task is not None:
        if not visit.player:
            visit.entry = visit.menu.entries.get(choices.pattern, visit.entry)
        visit.drafts.fill("task", choices.task)
