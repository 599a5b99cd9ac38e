"""What a reader must know about an evaluation's runs in order to trust its tables."""

from collections.abc import Iterator, Sequence

from agentkit.core import Phrase
from agentkit.evals.outcome import Outcome, group_by, has_error, has_given_up, lacks_its_value
from agentkit.evals.simulated_user import PURPOSE
from agentkit.models.usage import OVER_BUDGET
from agentkit.run import Run
from agentkit.views.bylines import reply_author


def on_authors(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """Say who wrote the replies and the verdicts."""
    if authors := _authors([outcome.run for outcome in outcomes]):
        yield Phrase("Replies: {authors}.", authors=authors)
    else:
        yield Phrase("Replies: none.")
    judge_runs = [outcome.judge_run for outcome in outcomes if outcome.judge_run]
    if judges := _authors(judge_runs):
        yield Phrase(
            "Verdicts: {authors}. They took {tokens} tokens, which the tables leave out.",
            authors=judges,
            tokens=sum(run.usage.tokens for run in judge_runs),
        )
    if reused := sum(outcome.reused for outcome in outcomes):
        yield Phrase(
            "{count} of {total} runs are from an earlier evaluation.",
            count=reused,
            total=len(outcomes),
        )


def on_comparing(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """Warn of what could make a comparison mean less than it seems to."""
    arms = group_by("arm", outcomes)
    for arm, of_arm in arms.items():
        errors = sum(has_error(outcome.run) and outcome.right is False for outcome in of_arm)
        if errors and len(arms) > 1:
            yield Phrase(
                "{count} of the {total} runs of {arm} ended in an error, so any gap may be due to "
                "that. Fix its cause and run the evaluation again before you conclude anything.",
                count=errors,
                total=len(of_arm),
                arm=arm,
            )
    if repeats := {outcome.case for outcome in outcomes if outcome.case.repeat_of}:
        yield Phrase(
            "Cases that repeat an earlier question: {count}. The interval and the test count each "
            "question once. To repeat every question, use --trials.",
            count=len(repeats),
        )


def on_trials(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """Say how the trials were sampled, and warn if they did not differ at all."""
    temperatures = {arm: _temperatures(of_arm) for arm, of_arm in group_by("arm", outcomes).items()}
    is_the_same = len(set(temperatures.values())) == 1
    values = [
        each if is_the_same else f"{each} ({arm})" for arm, each in temperatures.items() if each
    ]
    if values:
        yield Phrase("Temperature: {values}.", values="; ".join(dict.fromkeys(values)))
    counts = {len(of_case) for of_case in _by_arm_and_case(outcomes)}
    if max(counts, default=1) > 1:
        yield Phrase("The interval counts cases, since the trials of a case are not independent.")
    if len(counts) > 1:
        yield Phrase(
            "The cases have from {fewest} to {most} scored trials. Each case counts equally, and "
            "each k uses only the cases that have k trials.",
            fewest=min(counts),
            most=max(counts),
        )
    for arm, of_arm in group_by("arm", outcomes).items():
        repeated = [trials for trials in group_by("case", of_arm).values() if len(trials) > 1]
        versions = [{str([one.words, one.right]) for one in trials} for trials in repeated]
        if repeated and all(len(different) == 1 for different in versions):
            yield Phrase(
                "In every case, all the trials of {arm} were identical. So its pass@k and pass^k "
                "say no more than one trial does.",
                arm=arm,
            )


def on_unfinished_runs(outcomes: Sequence[Outcome]) -> Iterator[str]:
    runs = [outcome.run for outcome in outcomes if outcome.right is not None]
    if failed := list(filter(has_error, runs)):
        yield Phrase(
            "Runs that failed count as wrong: {count}. The first error: {cause}",
            count=len(failed),
            cause=failed[0].events[-1].text,
        )
    if stopped := sum(run.stop_reason in OVER_BUDGET for run in runs):
        yield Phrase("Runs that the budget stopped count as wrong: {count}.", count=stopped)
    if gave_up := sum(map(has_given_up, runs)):
        yield Phrase(
            "Runs in which the agent ran out of steps or broke the format: {count}. "
            "If one is right, that may be an accident.",
            count=gave_up,
        )
    if untyped := sum(map(lacks_its_value, runs)):
        yield Phrase("Runs with no valid typed answer count as wrong: {count}.", count=untyped)
    if waiting := sum(run.status == "waiting" for run in runs):
        yield Phrase("Runs that wait for a person count as wrong: {count}.", count=waiting)
    if tools := {call.tool for run in runs for call in run.pending}:
        yield Phrase(
            "If their calls may run with nobody watching, name these tools in --approve "
            "(or `approve=`): {tools}.",
            tools=", ".join(sorted(tools)),
        )
    if cut_short := sum(run.stop_reason == "max_turns" for run in runs):
        yield Phrase(
            "Conversations that reached the limit on turns are scored at that point: {count}.",
            count=cut_short,
        )
    if any(reply.request.purpose == PURPOSE for run in runs for reply in run.log.replies):
        yield Phrase("The usage includes the simulated user's calls.")


def on_verdicts(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """Say which runs lack a verdict."""
    if unscored := [outcome for outcome in outcomes if outcome.right is None]:
        yield Phrase(
            "{count} of {total} runs have no verdict, and are left out of the scores, which may "
            "bias them. The first cause: {cause}",
            count=len(unscored),
            total=len(outcomes),
            cause=unscored[0].details["reason"],
        )


def _by_arm_and_case(outcomes: Sequence[Outcome]) -> Iterator[list[Outcome]]:
    scored = [outcome for outcome in outcomes if outcome.right is not None]
    for of_arm in group_by("arm", scored).values():
        yield from group_by("case", of_arm).values()


def _temperatures(outcomes: Sequence[Outcome]) -> str:
    sent = [reply.sent or {} for outcome in outcomes for reply in outcome.run.log.replies]
    return ", ".join(
        sorted({f"{body['temperature']:g}" for body in sent if body.get("temperature")})
    )


def _authors(runs: Sequence[Run]) -> str:
    return "; ".join(
        dict.fromkeys(reply_author(reply) for run in runs for reply in run.log.replies)
    )
