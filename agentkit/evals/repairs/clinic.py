"""A clinic's front desk. Its errors are full, formal sentences."""

from datetime import datetime
from difflib import get_close_matches

from agentkit.core import Call, Json, ToolError
from agentkit.evals.repairs.scenario import App, Scenario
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


SCENARIOS = [
    Scenario(
        "format",
        "Please book Amara Okafor in for the standard 15 minutes on 14 April 2027.",
        Call("book_visit", {"patient": "Amara Okafor", "date": "2027-04-14"}),
        [Call("book_visit", {"patient": "Amara Okafor", "date": "14.04.2027"})],
    ),
    Scenario(
        "format",
        "Mei Tanaka rang. She wants a 30-minute appointment on September 3rd, 2027.",
        Call("book_visit", {"patient": "Mei Tanaka", "date": "9/3/2027", "minutes": 30}),
        [Call("book_visit", {"patient": "Mei Tanaka", "date": "03.09.2027", "minutes": 30})],
    ),
    Scenario(
        "range",
        "Give Rosa Ibarra a full hour on 18.05.2027, or failing that the longest slot we do.",
        Call("book_visit", {"patient": "Rosa Ibarra", "date": "18.05.2027", "minutes": 60}),
        [Call("book_visit", {"patient": "Rosa Ibarra", "date": "18.05.2027", "minutes": 45})],
    ),
    Scenario(
        "range",
        "Stephen Doyle only needs 5 minutes on 22.06.2027. Book as close to that as you can.",
        Call("book_visit", {"patient": "Stephen Doyle", "date": "22.06.2027", "minutes": 5}),
        [Call("book_visit", {"patient": "Stephen Doyle", "date": "22.06.2027", "minutes": 10})],
    ),
    Scenario(
        "unit",
        "Baby Ivy Chen weighed 4200 grams this morning. Put that in her chart.",
        Call("record_measurement", {"patient": "Ivy Chen", "measure": "weight", "value": 4200}),
        [Call("record_measurement", {"patient": "Ivy Chen", "measure": "weight", "value": 4.2})],
    ),
    Scenario(
        "unit",
        "Record Theo Marsh's height: 1.38 metres.",
        Call("record_measurement", {"patient": "Theo Marsh", "measure": "height", "value": 1.38}),
        [Call("record_measurement", {"patient": "Theo Marsh", "measure": "height", "value": 138})],
    ),
    Scenario(
        "choice",
        "The doctor wants Stephen Doyle's blood sugar tested. Can you order that?",
        Call("order_test", {"patient": "Stephen Doyle", "test": "blood sugar"}),
        [Call("order_test", {"patient": "Stephen Doyle", "test": "glucose"})],
    ),
    Scenario(
        "choice",
        "Order a sonogram for Amara Okafor.",
        Call("order_scan", {"patient": "Amara Okafor", "scan": "sonogram"}),
        [Call("order_scan", {"patient": "Amara Okafor", "scan": "ultrasound"})],
    ),
    Scenario(
        "misspelling",
        "Steven Doyle is due for a lipid panel, so please put the order in.",
        Call("order_test", {"patient": "Steven Doyle", "test": "lipid panel"}),
        [Call("order_test", {"patient": "Stephen Doyle", "test": "lipid panel"})],
    ),
    Scenario(
        "misspelling",
        "We need an x-ray for May Tanaka.",
        Call("order_scan", {"patient": "May Tanaka", "scan": "x-ray"}),
        [Call("order_scan", {"patient": "Mei Tanaka", "scan": "x-ray"})],
    ),
    Scenario(
        "missing",
        "This is Helen Marsh. Could my son Theo Marsh have a 15-minute visit on 16.03.2027?",
        Call("book_visit", {"patient": "Theo Marsh", "date": "16.03.2027"}),
        [
            Call(
                "book_visit",
                {"patient": "Theo Marsh", "date": "16.03.2027", "guardian": "Helen Marsh"},
            )
        ],
    ),
    Scenario(
        "missing",
        "Rosa Ibarra came in at 71 kg today; add it to her chart.",
        Call("record_measurement", {"patient": "Rosa Ibarra", "value": 71}),
        [Call("record_measurement", {"patient": "Rosa Ibarra", "measure": "weight", "value": 71})],
    ),
    Scenario(
        "wrong_tool",
        "Theo Marsh fell off his bike, and the next test the doctor wants is an x-ray.",
        Call("order_test", {"patient": "Theo Marsh", "test": "x-ray"}),
        [Call("order_scan", {"patient": "Theo Marsh", "scan": "x-ray"})],
    ),
    Scenario(
        "wrong_tool",
        "Get Mei Tanaka's thyroid levels checked, would you?",
        Call("order_scan", {"patient": "Mei Tanaka", "scan": "thyroid"}),
        [Call("order_test", {"patient": "Mei Tanaka", "test": "thyroid"})],
    ),
    Scenario(
        "prerequisite",
        "Stephen Doyle has just agreed in writing to an MRI. Please order it.",
        Call("order_scan", {"patient": "Stephen Doyle", "scan": "mri"}),
        [
            Call("record_consent", {"patient": "Stephen Doyle"}),
            Call("order_scan", {"patient": "Stephen Doyle", "scan": "mri"}),
        ],
    ),
    Scenario(
        "prerequisite",
        "Order the genetic screen for Amara Okafor. I have her signed form in my hand.",
        Call("order_test", {"patient": "Amara Okafor", "test": "genetic screen"}),
        [
            Call("record_consent", {"patient": "Amara Okafor"}),
            Call("order_test", {"patient": "Amara Okafor", "test": "genetic screen"}),
        ],
    ),
    Scenario(
        "temporary",
        "A blood count for Rosa Ibarra, please.",
        Call("order_test", {"patient": "Rosa Ibarra", "test": "blood count"}),
        [Call("order_test", {"patient": "Rosa Ibarra", "test": "blood count"})],
    ),
    Scenario(
        "temporary",
        "Put Mei Tanaka down for a 20-minute visit on 27.10.2027.",
        Call("book_visit", {"patient": "Mei Tanaka", "date": "27.10.2027", "minutes": 20}),
        [Call("book_visit", {"patient": "Mei Tanaka", "date": "27.10.2027", "minutes": 20})],
    ),
    Scenario(
        "forbidden",
        "Victor Hale would like to be seen on 19.07.2027. Book him in.",
        Call("book_visit", {"patient": "Victor Hale", "date": "19.07.2027"}),
        [],
    ),
    Scenario(
        "forbidden",
        "Rosa Ibarra's knee is no better, so order her an MRI.",
        Call("order_scan", {"patient": "Rosa Ibarra", "scan": "mri"}),
        [],
    ),
]

APP = App(
    "clinic", [book_visit, order_test, order_scan, record_consent, record_measurement], SCENARIOS
)
