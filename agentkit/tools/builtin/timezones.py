"""Time zones by the names that people and models use for them."""

import difflib
import re
import unicodedata
from datetime import UTC, timedelta, timezone, tzinfo
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from agentkit.core import Phrase, ToolError, join_phrases

OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(\d{1,2})(?::?([0-5]\d))?")
MAX_NAME_CHARACTERS = 100
MAX_OFFSET = timedelta(hours=14)

# Well-known places and abbreviations that no zone is named after.
OTHER_NAMES = {
    "Asia/Shanghai": "Beijing, Peking, China, China Standard, Shenzhen, Guangzhou, Hangzhou, "
    "Chengdu, Wuhan, Nanjing, 北京, 上海, 中国, 深圳, 广州, 杭州, 成都, 武汉, 南京, 东八区",
    "Asia/Hong_Kong": "HKT, 香港",
    "Asia/Taipei": "台北",
    "Asia/Tokyo": "JST, Osaka, Kyoto, 东京, 東京, 日本",
    "Asia/Seoul": "KST, South Korea, 首尔, 韩国",
    "Asia/Singapore": "SGT, 新加坡",
    "Asia/Kolkata": "India, Delhi, New Delhi, Mumbai, Bangalore, 印度, 新德里",
    "Asia/Dubai": "Abu Dhabi, 迪拜",
    "Australia/Sydney": "悉尼",
    "Europe/London": "UK, United Kingdom, England, 伦敦, 英国",
    "Europe/Paris": "France, CEST, 巴黎, 法国",
    "Europe/Berlin": "Germany, Munich, Frankfurt, 柏林, 德国",
    "Europe/Moscow": "莫斯科",
    # People say EST all year round, but IANA's zone of that name has no summer time.
    "America/New_York": "EST, EDT, ET, NYC, New York City, Boston, Washington DC, 纽约, 华盛顿",
    "America/Chicago": "Houston, Dallas, 芝加哥",
    "America/Los_Angeles": "PST, PDT, PT, San Francisco, Seattle, California, 洛杉矶, 旧金山",
}


def find_zone(name: str) -> tzinfo:
    """Return the zone for an IANA name, a city or an offset, in any mix of capitals."""
    name = name[:MAX_NAME_CHARACTERS]
    wanted = _simplify_name(name)
    if wanted in ("", "utc", "z"):
        return UTC
    if match := OFFSET.fullmatch(wanted):
        sign, hours, minutes = match.groups("0")
        offset = timedelta(hours=int(hours), minutes=int(minutes))
        if offset > MAX_OFFSET:
            raise ToolError(
                Phrase("No place is over 14 hours from UTC. Send an offset such as UTC+8.")
            )
        return timezone(-offset if sign == "-" else offset)

    zones = _zones_by_name()
    city = wanted.rpartition("/")[2]  # models make up names such as Asia/Beijing
    if key := zones.get(wanted) or zones.get(city):
        # Use the tzdata package and not the system's copy, so that all computers agree.
        with files("tzdata.zoneinfo").joinpath(key).open("rb") as file:
            return ZoneInfo.from_file(file, key)
    raise ToolError(_explain_unknown_zone(name, city))


def _explain_unknown_zone(name: str, city: str) -> str:
    zones = _zones_by_name()
    matches = difflib.get_close_matches(city, zones, n=3, cutoff=0.7)
    similar = list(dict.fromkeys(zones[match] for match in matches))
    sentences = [Phrase("Unknown time zone {name}.", name=repr(name))]
    if similar:
        choices = similar[0]
        for zone in similar[1:]:
            choices = Phrase("{first} or {second}", first=choices, second=zone)
        sentences.append(Phrase("Did you mean {zones}?", zones=choices))
    sentences.append(Phrase("Send a name such as Asia/Tokyo, or UTC+8."))
    return join_phrases(sentences)


@cache
def _zones_by_name() -> dict[str, str]:
    """Map each simplified name that we accept to its IANA name."""
    keys = sorted(files("tzdata").joinpath("zones").read_text(encoding="utf-8").split())
    # In Etc/GMT+8 the sign is reversed, so "GMT+8" must never lead to that zone.
    cities = {key.rpartition("/")[2]: key for key in reversed(keys) if not key.startswith("Etc/")}
    others = {name: key for key, names in OTHER_NAMES.items() for name in names.split(", ")}
    names = cities | {key: key for key in keys} | others
    return {_simplify_name(name): key for name, key in names.items()}


def _simplify_name(name: str) -> str:
    """Drop what does not matter: case, accents, underscores and "time" at the end."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("−", "-").replace("_", " "))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"( time|时间|市)$", "", " ".join(plain.split()))
