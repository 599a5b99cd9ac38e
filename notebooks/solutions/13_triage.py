"""Solutions. 13. Triage: the model advises, and code decides"""


def route(risk, message):
    if "stolen" in message.lower():
        return "person"
    return {"low": "answer", "medium": "act"}.get(risk, "person")


def share_missed(cases):
    routes = [taken for risk, taken in cases if risk == "high"]
    return sum(taken != "person" for taken in routes) / len(routes) if routes else 0
