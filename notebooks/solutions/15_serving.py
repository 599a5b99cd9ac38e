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


def not_yet_seen(log, header):
    return [(id, data) for id, data in log if id > int(header or 0)]
