description: Always search, and then answer from what was found. One model call, and no choices.
nodes:
  - id: start
    type: var
    config: {task: "When did the Willow Bridge open?"}
  - id: find
    type: tool
    config: {name: search, args: {query: "{{start.task}}", num_results: 2}}
  - id: read
    type: llm
    config:
      system: Answer the question from the notes, in one short sentence.
      prompt: "Notes:\n{{find.text}}\n\nQuestion: {{start.task}}"
  - id: end
    type: var
    config: "{{read.text}}"
edges:
  - [start, find]
  - [find, read]
  - [read, end]
