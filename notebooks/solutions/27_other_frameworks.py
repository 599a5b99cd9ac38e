"""Solutions. 27. The same loop, in four frameworks"""


def plain_agent(client, task, tools, run_tool):
    messages = [{"role": "user", "content": task}]
    while True:
        reply = client.chat.completions.create(model="any", messages=messages, tools=tools)
        message = reply.choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message)
        for call in message.tool_calls:
            result = run_tool(call.function.name, call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def where_it_went_wrong(run):
    for event in run.events:
        if event.kind == "observation" and event.error:
            return event.seq - 1
    return None


def mend_the_program(run):
    return run.fork(1, '<code>print(ticket_price("adult"))</code>')
