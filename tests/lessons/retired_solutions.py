"""Solutions to the exercises that only older copies of the course have."""

from collections import Counter


def with_facts(facts, question):
    return "\n".join([*facts, question])


def agent_loop(model, run_tool, max_steps):
    notes = []
    for _ in range(max_steps):
        name, argument = model(notes)
        if name == "finish":
            return argument
        notes.append(run_tool(name, argument))
    return None


def replan(steps, new_texts):
    tried = [step for step in steps if step["status"] != "waiting"]
    return tried + [{"text": text, "status": "waiting"} for text in new_texts]


def in_groups(tasks):
    orders = sorted({order for _, order in tasks})
    return [[text for text, order in tasks if order == wanted] for wanted in orders]


def memory_of(tree, node):
    texts = []
    while node is not None:
        node, text = tree[node]
        texts.append(text)
    return texts[::-1]


def share_missed(cases):
    routes = [taken for risk, taken in cases if risk == "high"]
    return sum(taken != "person" for taken in routes) / len(routes) if routes else 0


def is_looping(events):
    calls = [(event.tool, event.args) for event in events if event.kind == "action"][-3:]
    return len(calls) == 3 and calls[0] == calls[1] == calls[2]


def not_yet_seen(log, header):
    return [(id, data) for id, data in log if id > int(header or 0)]


def choose(scores, needed):
    good = [name for name, (accuracy, _) in scores.items() if accuracy >= needed]
    return min(good, key=lambda name: scores[name][1], default=None)


def majority(answers):
    counts = Counter(answer.lower().strip(" .") for answer in answers)
    return counts.most_common(1)[0][0]


def merge(by_keywords, by_meaning):
    earned = {}
    for ranking in (by_keywords, by_meaning):
        for rank, passage in enumerate(ranking, 1):
            earned[passage] = earned.get(passage, 0) + 1 / (60 + rank)
    return sorted(earned, key=earned.get, reverse=True)
