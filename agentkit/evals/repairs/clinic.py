"""A clinic's front desk. Its errors are full, formal sentences."""

from datetime import datetime
from difflib import get_close_matches

from agentkit.core import Json, ToolError
from agentkit.evals.repairs.scenario import App, read_scenarios
from agentkit.tools import tool

PATIENTS = ["Amara Okafor", "Stephen Doyle", "Mei Tanaka", "Rosa Ibarra", "Theo Marsh", "Ivy Chen"]
GUARDIANS = {"Theo Marsh": "Helen Marsh", "Ivy Chen": "David Chen"}
TRANSFERRED = ["Victor Hale"]
LAB_TESTS = ["blood count", "lipid panel", "glucose", "thyroid", "genetic screen"]
SCANS = ["x-ray", "ultrasound", "mri"]
NEED_CONSENT = ["genetic screen", "mri"]
NO_MRI = ["Rosa Ibarra"]
MEASURES = {"weight": ("kilograms", 1, 350), "height": ("centimetres", 30, 250)}


def _patient(name: str) -> str:
    name = name.title()
    if name in TRANSFERRED:
        raise ToolError(f"{name} has moved to another practice, and the record is closed for good.")
    if name not in PATIENTS:
        near = get_close_matches(name, PATIENTS, n=1)
        advice = f"The closest name on file is {near[0]}." if near else "Give the full name."
        raise ToolError(f"No patient is registered as {name}. {advice}")
    return name


def _order(patient: str, procedure: str, state: Json) -> str:
    if procedure in NEED_CONSENT and patient not in state.get("consent", {}):
        raise ToolError(
            f"This procedure cannot be ordered until {patient}'s consent is on file. "
            "It is filed with record_consent."
        )
    state.setdefault("orders", {}).setdefault(patient, {})[procedure] = True
    return f"Ordered for {patient}: {procedure}."


@tool(uses_state=True)
def book_visit(patient: str, date: str, state: Json, minutes: int = 15, guardian: str = "") -> str:
    """Book an appointment with a doctor."""
    patient = _patient(patient)
    try:
        day = datetime.strptime(date, "%d.%m.%Y").date()
    except ValueError:
        raise ToolError(
            f"The date {date!r} could not be read. Write it as DD.MM.YYYY, for example 25.01.2027."
        ) from None
    if not 10 <= minutes <= 45:
        raise ToolError("An appointment must last at least 10 minutes and at most 45.")
    if patient in GUARDIANS and guardian.title() != GUARDIANS[patient]:
        raise ToolError(f"{patient} is under 16, so guardian must hold a parent's full name.")
    state.setdefault("visits", {}).setdefault(patient, {})[day.isoformat()] = minutes
    return f"{patient} is booked for {minutes} minutes on {date}."


@tool(uses_state=True)
def order_test(patient: str, test: str, state: Json) -> str:
    """Order a test for a patient."""
    patient, test = _patient(patient), test.lower()
    if test in SCANS:
        raise ToolError(f"The laboratory does no imaging. Request {test!r} through order_scan.")
    if test not in LAB_TESTS:
        raise ToolError(f"The laboratory does not list {test!r}. It offers {', '.join(LAB_TESTS)}.")
    return _order(patient, test, state)


@tool(uses_state=True)
def order_scan(patient: str, scan: str, state: Json) -> str:
    """Order a scan for a patient."""
    patient, scan = _patient(patient), scan.lower()
    if scan in LAB_TESTS:
        raise ToolError(f"{scan!r} is laboratory work, which is requested through order_test.")
    if scan not in SCANS:
        raise ToolError(f"Radiology does not list {scan!r}. It offers {', '.join(SCANS)}.")
    if scan == "mri" and patient in NO_MRI:
        raise ToolError(f"{patient} has an implant that rules out an MRI. There is no override.")
    return _order(patient, scan, state)


@tool(uses_state=True)
def record_consent(patient: str, state: Json) -> str:
    """Note that a patient has given consent."""
    patient = _patient(patient)
    state.setdefault("consent", {})[patient] = True
    return f"{patient}'s consent is on file."


@tool(uses_state=True)
def record_measurement(patient: str, measure: str, value: float, state: Json) -> str:
    """Enter a measurement in a patient's chart."""
    patient, measure = _patient(patient), measure.lower()
    if measure not in MEASURES:
        raise ToolError(f"The measure must be either {' or '.join(MEASURES)}.")
    unit, lowest, highest = MEASURES[measure]
    if not lowest <= value <= highest:
        raise ToolError(f"A {measure} of {value:g} is not plausible. The chart is kept in {unit}.")
    state.setdefault("charts", {}).setdefault(patient, {})[measure] = round(value, 2)
    return f"{patient}'s {measure} is recorded as {value:g} {unit}."


SCENARIOS = read_scenarios("clinic")
APP = App(
    "clinic", [book_visit, order_test, order_scan, record_consent, record_measurement], SCENARIOS
)
