"""Solutions. 16. Choose a pattern by measuring it"""

import re

from agentkit.patterns import no_tools, react


def is_right(text, expected):
    numbers = re.findall(r"\d+(?:\.\d+)?", text.replace(",", ""))
    return any(float(number) == expected for number in numbers)


def thrifty(task, tools):
    if any(letter.isdigit() for letter in task):
        return (yield from react(task, tools))
    return (yield from no_tools(task, tools))


def mend_the_crates(run):
    return run.fork(5, 'Action: calculator(expression="1506 * 62")')
