"""The pytest fixture `recorded_model`, which records a test's model calls once and replays them.

pytest loads this plugin in every run, even in a project that has no agents. So it lies outside
the package `agentkit`, and imports that only when a test asks for the fixture.
"""

import hashlib
import os
import re
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from agentkit.models.cassette import Cassette, CassetteModel, ModelChoice

# A test's cassette, and the reports so far on its setup, its call and its teardown.
_TEST: "pytest.StashKey[tuple[Cassette, list[pytest.TestReport]]]" = pytest.StashKey()
_NOTICE = "agentkit"  # a property of a test's report, which reaches the summary under xdist too


def pytest_addoption(parser: pytest.Parser) -> None:
    is_in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    parser.getgroup("agentkit").addoption(
        "--agentkit-record",
        choices=["once", "again", "never"],
        default="never" if is_in_ci else "once",
        help="when recorded_model calls a live model: once, if a test has no recordings (the "
        "default); again, to replace them; or never (the default if the variable CI is set)",
    )


@pytest.fixture
def model_to_record() -> "ModelChoice":
    """Choose the model that `recorded_model` records. None means the one in the settings."""
    return None


@pytest.fixture
def recorded_model(request: pytest.FixtureRequest) -> "CassetteModel":
    """Give a model that records this test's calls the first time, and replays them afterwards."""
    from agentkit.models.cassette import Cassette, CassetteModel

    test = request.node
    cassette = Cassette(recordings_file(test), request.config.getoption("agentkit_record"))
    test.stash[_TEST] = (cassette, [])
    to_record = request.getfixturevalue("model_to_record") if cassette.is_recording else None
    return CassetteModel(cassette, to_record)


def recordings_file(test: pytest.Item) -> Path:
    """Name the test's file in a way that every system allows, and that no other test shares."""
    classes = [node for node in test.listchain() if isinstance(node, pytest.Class)]
    name = ".".join(node.name for node in [*classes, test])
    if not re.fullmatch(r"test_[a-z0-9_]{1,55}", name):  # Windows and macOS also ignore case
        checksum = hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:8]
        name = "-".join([*re.findall(r"\w+", name[:50], re.ASCII), checksum])
    return test.path.parent / "recordings" / test.path.stem / f"{name}.json"


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Fail a test in which a request got no reply. Save the recordings of one that has passed."""
    report = yield
    if _TEST not in item.stash:
        return report
    cassette, reports = item.stash[_TEST]
    # A run only logs a model's error, so the test itself may not have noticed.
    if cassette.problems and all(earlier.passed for earlier in reports):
        _fail(report, next(iter(cassette.problems.values())))
    reports.append(report)
    if report.when != "teardown":  # an interrupted test never gets that far
        return report
    # A test that failed or was skipped may have made only some of its calls.
    has_run = any(each.when == "call" for each in reports)
    has_passed = has_run and all(each.passed for each in reports)
    try:
        if notice := cassette.save() if has_passed else cassette.describe_draft():
            report.user_properties.append((_NOTICE, _translated(notice)))
    except OSError as error:
        _fail(report, str(error))
    return report


def _fail(report: pytest.TestReport, problem: str) -> None:
    report.longrepr = f"{_translated(problem)}\n\n{report.longreprtext}".strip()
    report.outcome = "failed"
    vars(report).pop("wasxfail", None)  # this is not the failure that an xfail mark expects


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    for report in terminalreporter.getreports(""):  # those of each setup and teardown
        for name, notice in report.user_properties:
            if name == _NOTICE:
                terminalreporter.line(notice)


def _translated(message: str) -> str:
    from agentkit.host.language import in_language, translate
    from agentkit.settings import Settings

    with in_language(Settings().get("AGENTKIT_LANGUAGE").lower()):
        return translate(message)
