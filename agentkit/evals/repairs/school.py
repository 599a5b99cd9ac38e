"""A school's office system. Its errors name the field at fault, as a web form does."""

import re
from difflib import get_close_matches

from agentkit.core import Json, ToolError
from agentkit.evals.repairs.scenario import App, read_scenarios
from agentkit.tools import tool

PUPILS = ["Priya Nair", "Callum Reid", "Sofia Rossi", "Yusuf Demir", "Hannah Berg", "Noah Adeyemi"]
GRADUATES = ["Lena Fischer"]
COURSES = ["biology", "chemistry", "french", "geography", "history", "mathematics", "woodwork"]
CLUBS = ["chess", "choir", "robotics", "football", "astronomy"]
ROOMS = ["hall", "gym", "music room", "science lab", "exam store"]
RESTRICTED_ROOMS = ["exam store"]
SUPERVISED_ROOMS = ["gym", "science lab"]
TEACHERS = ["Baptiste", "Kowalski", "Osei"]
REGISTERS = {"mathematics": PUPILS, "history": PUPILS, "biology": PUPILS, "french": ["Sofia Rossi"]}
REASONS = ["illness", "appointment", "family", "travel"]


def _pupil(name: str) -> str:
    name = name.title()
    if name in GRADUATES:
        raise ToolError(f"Field 'pupil': {name} has graduated. Archived records are read-only.")
    if name not in PUPILS:
        near = get_close_matches(name, PUPILS, n=1) or PUPILS
        raise ToolError(f"Field 'pupil': {name} is not on the roll. Suggested: {', '.join(near)}.")
    return name


def _one_of(field: str, value: str, allowed: list[str]) -> str:
    if value.lower() not in allowed:
        raise ToolError(f"Field '{field}': {value!r} is not among [{', '.join(allowed)}].")
    return value.lower()


@tool(uses_state=True)
def enrol(pupil: str, course: str, state: Json) -> str:
    """Enrol a pupil in a course."""
    pupil = _pupil(pupil)
    if course.lower() in CLUBS:
        raise ToolError(f"Field 'course': {course} is a club. Clubs are handled by join_club.")
    course = _one_of("course", course, COURSES)
    if pupil not in REGISTERS.get(course, []):
        state.setdefault("enrolled", {}).setdefault(pupil, {})[course] = True
    return f"{pupil} is enrolled in {course}."


@tool(uses_state=True)
def join_club(pupil: str, club: str, state: Json) -> str:
    """Add a pupil to a club."""
    pupil = _pupil(pupil)
    if club.lower() in COURSES:
        raise ToolError(f"Field 'club': {club} is a timetabled course. Submit it through enrol.")
    club = _one_of("club", club, CLUBS)
    state.setdefault("clubs", {}).setdefault(pupil, {})[club] = True
    return f"{pupil} has joined {club}."


@tool(uses_state=True)
def record_mark(pupil: str, course: str, mark: float, state: Json) -> str:
    """Enter a pupil's mark for the term."""
    pupil, course = _pupil(pupil), _one_of("course", course, COURSES)
    if 0 < mark < 1:
        raise ToolError(f"Field 'mark': {mark:g} looks like a proportion. Enter a percentage.")
    if not 0 <= mark <= 100:
        raise ToolError("Field 'mark': ensure this value is between 0 and 100.")
    newly_enrolled = course in state.get("enrolled", {}).get(pupil, {})
    if pupil not in REGISTERS.get(course, []) and not newly_enrolled:
        raise ToolError(
            f"Field 'course': {pupil} is not on the {course} register. "
            "Marks are accepted after the pupil is added with enrol."
        )
    state.setdefault("marks", {}).setdefault(pupil, {})[course] = round(mark, 1)
    return f"{pupil} has {mark:g}% in {course}."


@tool(uses_state=True)
def report_absence(pupil: str, date: str, reason: str, state: Json) -> str:
    """Record that a pupil is away for a day."""
    pupil, reason = _pupil(pupil), _one_of("reason", reason, REASONS)
    if not re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])", date):
        raise ToolError("Field 'date': not a valid ISO 8601 date (year-month-day, as 2026-12-24).")
    state.setdefault("absences", {}).setdefault(pupil, {})[date] = reason
    return f"{pupil} is marked absent on {date} ({reason})."


@tool(uses_state=True)
def book_room(room: str, duration: float, state: Json, teacher: str = "") -> str:
    """Book a room after school today."""
    room = _one_of("room", room, ROOMS)
    if room in RESTRICTED_ROOMS:
        raise ToolError(f"Field 'room': the {room} is sealed, and no account may book it.")
    if duration < 15:
        raise ToolError(f"Field 'duration' is counted in minutes; {duration:g} is too brief.")
    if duration > 150:
        raise ToolError("Field 'duration': ensure this value is no more than 150 minutes.")
    booking: Json = {"minutes": round(duration)}
    if room in SUPERVISED_ROOMS:
        named = [surname for surname in TEACHERS if surname in teacher.title().split()]
        if not named:
            raise ToolError(f"Field 'teacher': the {room} requires a supervising teacher's name.")
        booking["teacher"] = named[0]
    state.setdefault("rooms", {})[room] = booking
    return f"The {room} is booked for {duration:g} minutes."


SCENARIOS = read_scenarios("school")
APP = App("school", [enrol, join_club, record_mark, report_absence, book_room], SCENARIOS)
