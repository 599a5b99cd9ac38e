from datetime import UTC, datetime

import pytest

from agentkit.core.errors import ToolError
from agentkit.host.language import in_language, translate
from agentkit.tools.builtin import current_time, fixed_clock
from agentkit.tools.builtin.timezones import OTHER_NAMES

clock = fixed_clock(datetime(2024, 7, 1, 20, 0, tzinfo=UTC))


@pytest.mark.parametrize(
    ("shown", "names"),
    [
        ("Monday 2024-07-01 20:00:00 UTC", ["UTC", "utc", "", "Z", "UTC+0"]),
        ("Tuesday 2024-07-02 05:00:00 Asia/Tokyo", ["Asia/Tokyo", "ASIA/tokyo", " Tokyo ", "东京"]),
        ("Tuesday 2024-07-02 04:00:00 Asia/Shanghai", ["Beijing", "北京时间", "Asia/Beijing"]),
        ("Tuesday 2024-07-02 04:00:00 UTC+08:00", ["UTC+8", "gmt +8", "+0800", "ＵＴＣ＋８"]),
        ("Monday 2024-07-01 16:30:00 UTC-03:30", ["UTC-3:30", "UTC−03:30"]),
        ("Monday 2024-07-01 16:00:00 America/New_York", ["new york", "EST", "New York time"]),
        ("Monday 2024-07-01 17:00:00 America/Sao_Paulo", ["São Paulo"]),
    ],
)
def test_zones(shown: str, names: list[str]) -> None:
    assert {clock(name) for name in names} == {f"{shown} (fixed clock)"}


def test_every_other_name_leads_to_its_zone() -> None:
    for zone, names in OTHER_NAMES.items():
        assert all(zone in clock(name) for name in names.split(", "))


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("Tokio", "Did you mean Asia/Tokyo"),
        ("Europe/Lundon", "Europe/London"),
        ("CST", "Unknown time zone"),  # China or Chicago
        ("../zones", "Unknown time zone"),
        ("UTC+25", "14 hours"),
    ],
)
def test_unknown_zones(name: str, advice: str) -> None:
    with pytest.raises(ToolError, match=advice):
        clock(name)


def test_an_error_is_english_for_the_model_and_chinese_for_a_reader() -> None:
    with in_language("zh"), pytest.raises(ToolError) as caught:
        clock("Tokio")
    assert str(caught.value) == (
        "Unknown time zone 'Tokio'. Did you mean Asia/Tokyo? "
        "Send a name such as Asia/Tokyo, or UTC+8."
    )
    with in_language("zh"):
        assert translate(caught.value).startswith("无法识别时区 'Tokio'。你是指 Asia/Tokyo 吗？")


def test_the_real_clock_shows_now() -> None:
    before = datetime.now(UTC).replace(microsecond=0)
    _, date, time, zone = current_time().split()
    assert before <= datetime.fromisoformat(f"{date}T{time}Z") <= datetime.now(UTC)
    assert zone == "UTC"


def test_a_fixed_clock_is_the_same_tool_on_every_computer() -> None:
    assert fixed_clock().spec == current_time.spec
    assert fixed_clock()() == "Friday 2025-03-14 09:30:00 UTC (fixed clock)"
    assert fixed_clock(datetime(2024, 7, 1, 20))() == clock()
