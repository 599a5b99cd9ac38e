"""The examples in ReAct's prompt.

A small model follows examples more closely than instructions. A task in Chinese therefore gets
Chinese examples: after English ones, the model translates the task's names, and does so badly.
"""

ENGLISH = """\
Task: What do 5 copies of Salt Road cost?
Thought: I need the price of one copy.
Action: {"type":"tool","name":"search","args":{"query":"Salt Road price"}}
Observation: Salt Road costs 8 euros.
Thought: One copy costs 8 euros, so I must calculate 5 * 8.
Action: {"type":"tool","name":"calculator","args":{"expression":"5 * 8"}}
Observation: 40
Thought: That is the total.
Action: {"type":"finish","answer":"40 euros"}

Task: Where does the author of Salt Road live?
Thought: First I need to know who wrote it.
Action: {"type":"tool","name":"search","args":{"query":"Salt Road author"}}
Observation: Salt Road is a novel by Eva Roos.
Thought: Eva Roos wrote it. I still need to know where she lives.
Action: {"type":"tool","name":"search","args":{"query":"Eva Roos"}}
Observation: Eva Roos lives in Ghent.
Thought: That is what the task asks for.
Action: {"type":"finish","answer":"In Ghent"}

Task: Good morning!
Thought: This needs no tool, so I answer at once.
Action: {"type":"finish","answer":"Good morning! How can I help?"}"""

CHINESE = """\
Task: 买5本《盐路》要多少钱？
Thought: 我先查一本的价格。
Action: {"type":"tool","name":"search","args":{"query":"盐路 价格"}}
Observation: 《盐路》每本8元。
Thought: 每本8元，我要计算 5 * 8。
Action: {"type":"tool","name":"calculator","args":{"expression":"5 * 8"}}
Observation: 40
Thought: 这就是总价。
Action: {"type":"finish","answer":"40元"}

Task: 《盐路》的作者住在哪里？
Thought: 我先查作者是谁。
Action: {"type":"tool","name":"search","args":{"query":"盐路 作者"}}
Observation: 《盐路》的作者是林雨。
Thought: 作者是林雨。我还要查林雨住在哪里。
Action: {"type":"tool","name":"search","args":{"query":"林雨"}}
Observation: 林雨住在青山镇。
Thought: 现在可以回答了。
Action: {"type":"finish","answer":"青山镇"}

Task: 早上好！
Thought: 不需要工具，直接回答。
Action: {"type":"finish","answer":"早上好！有什么可以帮你？"}"""
