description: The model names the kind of task, and the flow sends it down one of two fixed roads.
nodes:
  - id: start
    type: var
    config: {task: "Who designed the Copper Tower?"}
  - id: classify
    type: llm
    config:
      system: Say whether the task is a sum to work out, or a fact to look up. Reply in JSON.
      messages:
        - {role: user, content: "What is 12 times 40?"}
        - {role: assistant, content: '{"kind":"sum"}'}
        - {role: user, content: "How long is the Nile?"}
        - {role: assistant, content: '{"kind":"fact"}'}
        - {role: user, content: "{{start.task}}"}
      schema: {type: object, properties: {kind: {enum: [sum, fact]}}, required: [kind]}
  - id: is_sum
    type: selector
    config: {vars: ["{{classify.value.kind}}", "==", sum], true_goto: work_out, false_goto: look_up}
  - id: work_out
    type: agent
    config: {pattern: react, task: "{{start.task}}", tools: [calculator]}
  - id: look_up
    type: workflow
    config: {flow: look_up.yaml, inputs: {task: "{{start.task}}"}}
  - id: end
    type: var
    config: "{{work_out.text}}{{look_up}}" # the road not taken gives nothing
edges:
  - [start, classify]
  - [classify, is_sum]
  - [work_out, end]
  - [look_up, end]
