"""Solutions. 14. Self-correction, and how agents fail"""


def is_looping(events):
    calls = [(event.tool, event.args) for event in events if event.kind == "action"][-3:]
    return len(calls) == 3 and calls[0] == calls[1] == calls[2]


def only_allowed(calls, allowed):
    texts = []
    for call in calls:
        if call.tool in allowed:
            texts.append((yield call).text)
        else:
            texts.append(f"Error: {call.tool} is not allowed here.")
    return texts
