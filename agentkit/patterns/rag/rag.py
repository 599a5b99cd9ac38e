"""Retrieval-augmented generation: find passages, answer from them, and check the citation."""

from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Answer, Ask, Call, Critique, Message, Note, Notice, Steps, Tool, user
from agentkit.parsing import read_json
from agentkit.parsing.citations import fault_in, passages_in, reference
from agentkit.patterns.parts.conversation import initial_messages

REWRITER = """\
Rewrite the user's last message as a query for a search of documents: its names, a few keywords, \
and other words that a document might use for them. Keep to the user's language. Reply with JSON.
Is the Roxy picture house dear? {"query": "Roxy cinema ticket price cost"}
青山书店几点打烊？ {"query": "青山书店 关门 营业时间"}"""
QUERY = {
    "type": "object",
    "properties": {"query": {"type": "string", "maxLength": 200}},
    "required": ["query"],
    "additionalProperties": False,
}
WRITER = """\
Answer the question from the passages alone. Reply with JSON. In "citations", give the number of \
each passage that you rely on, and its sentence, copied exactly. Then give a brief "answer". If \
the passages do not hold the answer, give no citations."""
QUESTION = "Passages:\n{passages}\n\nQuestion: {task}"
CITATION = {
    "type": "object",
    "properties": {"passage": {"type": "integer", "minimum": 1}, "quote": {"type": "string"}},
    "required": ["passage", "quote"],
    "additionalProperties": False,
}
CITED = {
    "type": "object",
    "properties": {
        "citations": {"type": "array", "items": CITATION, "maxItems": 3},
        "answer": {"type": "string"},
    },
    "required": ["citations", "answer"],
    "additionalProperties": False,
}


@dataclass
class Query(Note):
    text: str


def rag(
    task: str,
    tools: Sequence[Tool],
    num_passages: int = 3,
    max_retries: int = 1,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Search the documents, and answer with quotations that code checks."""
    messages = initial_messages(REWRITER, system_prompt, history, task)
    rewritten = yield from read_json((yield Ask(messages, schema=QUERY, purpose="rewriter")))
    query = (rewritten and rewritten.value["query"].strip()) or task
    yield Query(query)
    found = yield Call("search", {"query": query, "num_results": num_passages})
    if found.error or not (passages := passages_in(found.excerpt)):
        return Notice(f"The search gave no passage to answer from.\n{found.excerpt}", "not_found")

    listed = "\n".join(f"[{number}] {text}" for number, text in passages.items())
    messages = initial_messages(
        WRITER, system_prompt, history, QUESTION.format(passages=listed, task=task)
    )
    for _ in range(max_retries + 1):
        reply = yield Ask(messages, schema=CITED, purpose="writer")
        if not (cited := (yield from read_json(reply))):
            return Notice("The writer would not keep to the format.", "bad_format")
        answer, citations = cited.value["answer"], cited.value["citations"]
        if not citations:
            return Answer(answer, "no_citation")
        faults = [fault_in(each["quote"], each["passage"], passages) for each in citations]
        if not any(faults):
            sources = [reference(each["quote"], each["passage"], passages) for each in citations]
            yield Critique(True, "\n".join(sources), by="the citation check")
            return Answer(answer)
        complaint = " ".join(filter(None, faults))
        yield Critique(False, complaint, by="the citation check")
        messages += [cited.reply.message, user(complaint)]
    return Answer(answer, "false_citation")
