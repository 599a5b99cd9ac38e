"""`agentkit open --json`."""

import json
import subprocess
import sys

from tests.logs.samples import as_lines, trials, written


def test_each_event_names_its_run_and_a_damaged_line_is_reported(command):
    file = written(as_lines(trials(1, 0)) + '{"traj": [')
    status, output, errors = command("open", str(file), "--json")
    events = [json.loads(line) for line in output.splitlines()]
    assert [(each["run"], each["task_id"]) for each in events] == [(1, 0)] * 7 + [(2, 1)] * 7
    assert {"kind": "observation", "text": "In Leeds."}.items() <= events[3].items()
    assert "seconds" not in events[3]
    assert status == 1
    assert "line 3 does not end" in errors


def test_a_file_of_another_shape_is_wrong_usage(command):
    status, output, errors = command("open", str(written({"rows": []})))
    assert (status, output) == (2, "")
    assert '"messages"' in errors


def test_a_reader_may_stop_early():
    command = [sys.executable, "-m", "agentkit", "open", written(trials(*[1] * 500)), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["run"] == 1
        process.stdout.close()
        assert process.stderr.read() == b""
