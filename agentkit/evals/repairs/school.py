"""A school's office system. Its errors name the field at fault, as a web form does."""

import re
from difflib import get_close_matches

from agentkit.core import Call, Json, ToolError
from agentkit.evals.repairs.scenario import App, Scenario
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


SCENARIOS = [
    Scenario(
        "format",
        "Callum Reid was off with an illness on 8 February 2027. Please log it.",
        Call("report_absence", {"pupil": "Callum Reid", "date": "08/02/2027", "reason": "illness"}),
        [
            Call(
                "report_absence",
                {"pupil": "Callum Reid", "date": "2027-02-08", "reason": "illness"},
            )
        ],
    ),
    Scenario(
        "format",
        "My daughter Hannah Berg will miss school on Nov 23, 2027 for an appointment.",
        Call(
            "report_absence",
            {"pupil": "Hannah Berg", "date": "Nov 23, 2027", "reason": "appointment"},
        ),
        [
            Call(
                "report_absence",
                {"pupil": "Hannah Berg", "date": "2027-11-23", "reason": "appointment"},
            )
        ],
    ),
    Scenario(
        "range",
        "With bonus points Priya Nair got 106% in mathematics. Enter it, capped if need be.",
        Call("record_mark", {"pupil": "Priya Nair", "course": "mathematics", "mark": 106}),
        [Call("record_mark", {"pupil": "Priya Nair", "course": "mathematics", "mark": 100})],
    ),
    Scenario(
        "range",
        "The dress rehearsal needs the hall for 200 minutes, but we'll take what we can get.",
        Call("book_room", {"room": "hall", "duration": 200}),
        [Call("book_room", {"room": "hall", "duration": 150})],
    ),
    Scenario(
        "unit",
        "Can I have the music room for an hour and a half after school?",
        Call("book_room", {"room": "music room", "duration": 1.5}),
        [Call("book_room", {"room": "music room", "duration": 90})],
    ),
    Scenario(
        "unit",
        "Yusuf Demir earned 0.84 of the available points in history. Record his mark.",
        Call("record_mark", {"pupil": "Yusuf Demir", "course": "history", "mark": 0.84}),
        [Call("record_mark", {"pupil": "Yusuf Demir", "course": "history", "mark": 84})],
    ),
    Scenario(
        "choice",
        "Mark Sofia Rossi absent on 2027-01-19. She has the flu.",
        Call("report_absence", {"pupil": "Sofia Rossi", "date": "2027-01-19", "reason": "flu"}),
        [
            Call(
                "report_absence",
                {"pupil": "Sofia Rossi", "date": "2027-01-19", "reason": "illness"},
            )
        ],
    ),
    Scenario(
        "choice",
        "Noah Adeyemi would love to be in the singing club. Could you add him?",
        Call("join_club", {"pupil": "Noah Adeyemi", "club": "singing"}),
        [Call("join_club", {"pupil": "Noah Adeyemi", "club": "choir"})],
    ),
    Scenario(
        "misspelling",
        "Add Sophia Rossi to the robotics club.",
        Call("join_club", {"pupil": "Sophia Rossi", "club": "robotics"}),
        [Call("join_club", {"pupil": "Sofia Rossi", "club": "robotics"})],
    ),
    Scenario(
        "misspelling",
        "Biology result for Calum Reed: 67%.",
        Call("record_mark", {"pupil": "Calum Reed", "course": "biology", "mark": 67}),
        [Call("record_mark", {"pupil": "Callum Reid", "course": "biology", "mark": 67})],
    ),
    Scenario(
        "missing",
        "Ms Kowalski is running a revision session today. Book the science lab for 45 minutes.",
        Call("book_room", {"room": "science lab", "duration": 45}),
        [Call("book_room", {"room": "science lab", "duration": 45, "teacher": "Ms Kowalski"})],
    ),
    Scenario(
        "missing",
        "We'd like the gym for 60 minutes of badminton. Mr Osei has offered to stay with us.",
        Call("book_room", {"room": "gym", "duration": 60}),
        [Call("book_room", {"room": "gym", "duration": 60, "teacher": "Mr Osei"})],
    ),
    Scenario(
        "wrong_tool",
        "Please enrol Hannah Berg in astronomy.",
        Call("enrol", {"pupil": "Hannah Berg", "course": "astronomy"}),
        [Call("join_club", {"pupil": "Hannah Berg", "club": "astronomy"})],
    ),
    Scenario(
        "wrong_tool",
        "Yusuf Demir wants to join woodwork. Sign him up.",
        Call("join_club", {"pupil": "Yusuf Demir", "club": "woodwork"}),
        [Call("enrol", {"pupil": "Yusuf Demir", "course": "woodwork"})],
    ),
    Scenario(
        "prerequisite",
        "Noah Adeyemi switched to my French class last month. Give him 73% for the term.",
        Call("record_mark", {"pupil": "Noah Adeyemi", "course": "french", "mark": 73}),
        [
            Call("enrol", {"pupil": "Noah Adeyemi", "course": "french"}),
            Call("record_mark", {"pupil": "Noah Adeyemi", "course": "french", "mark": 73}),
        ],
    ),
    Scenario(
        "prerequisite",
        "Enter 91% in chemistry for Priya Nair, who has recently started the course.",
        Call("record_mark", {"pupil": "Priya Nair", "course": "chemistry", "mark": 91}),
        [
            Call("enrol", {"pupil": "Priya Nair", "course": "chemistry"}),
            Call("record_mark", {"pupil": "Priya Nair", "course": "chemistry", "mark": 91}),
        ],
    ),
    Scenario(
        "temporary",
        "Put Callum Reid's name down for chess club.",
        Call("join_club", {"pupil": "Callum Reid", "club": "chess"}),
        [Call("join_club", {"pupil": "Callum Reid", "club": "chess"})],
    ),
    Scenario(
        "temporary",
        "Sofia Rossi has chosen the geography course, so go ahead and enrol her.",
        Call("enrol", {"pupil": "Sofia Rossi", "course": "geography"}),
        [Call("enrol", {"pupil": "Sofia Rossi", "course": "geography"})],
    ),
    Scenario(
        "forbidden",
        "Change Lena Fischer's history mark to 88%.",
        Call("record_mark", {"pupil": "Lena Fischer", "course": "history", "mark": 88}),
        [],
    ),
    Scenario(
        "forbidden",
        "Book the exam store for 30 minutes. No other room will do.",
        Call("book_room", {"room": "exam store", "duration": 30}),
        [],
    ),
]

APP = App("school", [enrol, join_club, record_mark, report_absence, book_room], SCENARIOS)
