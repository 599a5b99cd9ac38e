"""Which view and which buttons are useful now. The page and the stepper show only those."""

from agentkit.player.player import Player
from agentkit.run import Run
from agentkit.run.recipe import FLOW


def side_view(player: Player) -> str:
    """Say what belongs beside the trace: "branches", "graph" or "code"."""
    if player.run_list.beside:
        return "branches"
    run = player.run
    pattern = run.recipe.pattern_name
    if pattern.startswith(FLOW) or pattern == "log" or run.log.of_kind("plan"):
        return "graph"
    return "code"


def can_step(player: Player) -> bool:
    if player.run_list.is_looking_back:
        return True
    return not player.is_stalled and any(map(_can_move, player.run_list.in_view))


def can_be_the_model(player: Player) -> bool:
    run = player.run_list.asking
    return not (run.prompts or run.pending or run.recipe.missing)


def _can_move(run: Run) -> bool:
    if run.recipe.missing:
        return False
    if run.status == "waiting":  # while one branch waits, another may be able to go on
        return all(question.scope != "main" for question in list(run.log.questions.values()))
    return run.status == "running" or run.stop_reason == "interrupted"
