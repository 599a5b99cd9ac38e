"""What a reader must know about an evaluation's runs in order to trust its tables."""

from collections.abc import Iterator, Mapping, Sequence

from agentkit.core import Phrase
from agentkit.evals.outcome import Outcome, group_by, has_error, lacks_its_value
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


def on_trials(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """Say how the trials were sampled, and warn if they did not differ at all."""
    sent = [reply.sent or {} for outcome in outcomes for reply in outcome.run.log.replies]
    if temperatures := {f"{body['temperature']:g}" for body in sent if body.get("temperature")}:
        yield Phrase("Temperature: {values}.", values=", ".join(sorted(temperatures)))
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
        if repeated and all(one.words == trials[0].words for trials in repeated for one in trials):
            yield Phrase(
                "In every case, all the trials of {arm} were identical. So its pass@k and pass^k "
                "say no more than one trial does.",
                arm=arm,
            )


def on_unfinished_runs(outcomes: Sequence[Outcome]) -> Iterator[str]:
    runs = [outcome.run for outcome in outcomes]
    if failed := list(filter(has_error, runs)):
        yield Phrase(
            "{count} failed, and count as wrong. The first error: {cause}",
            count=len(failed),
            cause=failed[0].events[-1].text,
        )
    if stopped := sum(run.stop_reason in OVER_BUDGET for run in runs):
        yield Phrase("{count} were stopped by the budget, and count as wrong.", count=stopped)
    if untyped := sum(map(lacks_its_value, runs)):
        yield Phrase("Runs with no valid typed answer count as wrong: {count}.", count=untyped)
    if waiting := sum(run.status == "waiting" for run in runs):
        yield Phrase("{count} stopped to wait for a person, and count as wrong.", count=waiting)
    if tools := {call.tool for run in runs for call in run.pending}:
        yield Phrase(
            "If their calls may run with nobody watching, name these tools in --approve "
            "(or `approve=`): {tools}.",
            tools=", ".join(sorted(tools)),
        )
    if cut_short := sum(run.stop_reason == "max_turns" for run in runs):
        yield Phrase(
            "{count} conversations reached the limit on turns, and are scored as they stood.",
            count=cut_short,
        )
    if any(reply.request.purpose == PURPOSE for run in runs for reply in run.log.replies):
        yield Phrase("The usage includes the simulated user's calls.")


def on_verdicts(outcomes: Sequence[Outcome], labels: Mapping[str, bool]) -> Iterator[str]:
    """Say which runs lack a verdict, and whether the labels could be used."""
    if unscored := [outcome for outcome in outcomes if outcome.right is None]:
        yield Phrase(
            "{count} of {total} runs have no verdict, and are left out of the scores, which may "
            "bias them. The first cause: {cause}",
            count=len(unscored),
            total=len(outcomes),
            cause=unscored[0].details["reason"],
        )
    if labels and (unused := labels.keys() - {outcome.run_id for outcome in outcomes}):
        yield Phrase(
            "{count} labels are not used, because they belong to other runs than these.",
            count=len(unused),
        )


def _by_arm_and_case(outcomes: Sequence[Outcome]) -> Iterator[list[Outcome]]:
    scored = [outcome for outcome in outcomes if outcome.right is not None]
    for of_arm in group_by("arm", scored).values():
        yield from group_by("case", of_arm).values()


def _authors(runs: Sequence[Run]) -> str:
    return "; ".join(
        dict.fromkeys(reply_author(reply) for run in runs for reply in run.log.replies)
    )
