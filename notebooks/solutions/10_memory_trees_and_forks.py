"""Solutions. 10. Memory, trees and forks"""

from agentkit import Run
from agentkit.lessons import first
from agentkit.patterns import react
from agentkit.toolsets import lesson_tools


def what_if(run, texts):
    seq = first(run, "observation").seq
    return [run.fork(seq, text).finish().answer for text in texts]


def chat(questions, model):
    run = Run(react, questions[0], lesson_tools(), model).finish()
    for question in questions[1:]:
        run = run.follow_up(question).finish()
    return run


def mend_the_follow_up(run):
    return run.fork(2, 'Action: calculator(expression="30 * 2")')
