"""Solutions. 16. Choose a pattern by measuring it"""

import re


def is_right(text, expected):
    numbers = re.findall(r"\d+(?:\.\d+)?", text.replace(",", ""))
    return any(float(number) == expected for number in numbers)


def choose(scores, needed):
    good = [name for name, (accuracy, _) in scores.items() if accuracy >= needed]
    return min(good, key=lambda name: scores[name][1], default=None)
