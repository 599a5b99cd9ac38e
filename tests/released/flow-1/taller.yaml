description: Which is taller? One sub-flow runs twice, side by side, and Python joins the results.
nodes:
  - id: start
    type: var
    config: {task: "Copper Tower, Gull Lighthouse"}
  - id: names
    type: python
    config:
      inputs: {task: "{{start.task}}"}
      code: |
        assert task.count(",") == 1, "Give two names, with a comma between them."
        [name.strip() for name in task.split(",")]
  - id: ask_first
    type: workflow
    config: {flow: look_up.yaml, inputs: {task: "How tall is the {{names[0]}}?"}}
  - id: ask_second
    type: workflow
    config: {flow: look_up.yaml, inputs: {task: "How tall is the {{names[1]}}?"}}
  - id: subtract
    type: python
    config:
      inputs: {replies: ["{{ask_first}}", "{{ask_second}}"]}
      code: |
        import re
        numbers = [re.findall(r"\d+", reply) for reply in replies]
        assert numbers[0] and numbers[1], "A reply has no height in it."
        int(numbers[0][0]) - int(numbers[1][0])
  - id: end
    type: var
    config: "The {{names[0]}} is {{subtract}} metres taller than the {{names[1]}}."
edges:
  - [start, names]
  - [names, ask_first]
  - [names, ask_second]
  - [ask_first, subtract]
  - [ask_second, subtract]
  - [subtract, end]
