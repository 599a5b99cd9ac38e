"""Solutions. 15. An agent as a service"""

import json


def read_stream(text):
    events = []
    for block in text.split("\n\n")[:-1]:
        fields = {}
        for line in block.splitlines():
            name, _, value = line.partition(": ")
            fields[name] = value
        if "data" in fields:
            events.append((int(fields["id"]), json.loads(fields["data"])))
    return events


def ask_the_service(http, questions):
    session = http.post("/sessions").json()["id"]
    answers = []
    for question in questions:
        body = {"message": question, "pattern": "react"}
        answers.append(http.post(f"/sessions/{session}/run", json=body).json()["answer"])
    return answers


def mend_the_delivery(run):
    return run.fork(2, "The bicycle's price is 650 crowns.")
