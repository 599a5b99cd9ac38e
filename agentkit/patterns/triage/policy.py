"""The risk policy, in code. Rules can raise the risk that the model gave, and never lower it.

Words are a blunt test: "nothing was stolen" trips it too. That costs a person a minute, and
a missed theft costs far more.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Note, Tool
from agentkit.tools.builtin.payments import CUSTOMERS, REFUND_LIMIT

_THINGS, _GONE = "card|phone|wallet|purse|bag", "lost|missing|gone|vanished|disappeared|taken"
# For each reason to fetch a person, the words that suggest it.
WARNING_SIGNS = {
    "fraud": r"fraud|stole|theft|thie[fv]|robb|mugg|pickpocket|snatch|scam|phish|hack|compromis"
    r"|clon|skimm|tricked|conned|fake|pretend|claim(ed|ing) to be|stranger|suspicious|unknown"
    r"|unauthori[sz]|unfamiliar|strange|(n.?t|not|never) (recogni[sz]|authori[sz]|ma[dk]e th)"
    r"|(n.?t|not) (me|mine)\b|never (made|heard)|without my"
    r"|some(one|body) (else|has|is|took|used|got)"
    r"|盗|盜|偷|抢|骗|騙|冒充|不是我|不认识|没见过|陌生|被黑",
    "a loss": rf"\b({_GONE}|dropped|left|find)\b.{{0,25}}({_THINGS})\b"
    rf"|({_THINGS})\b.{{0,25}}\b({_GONE})"
    r"|丢|丟|掉|遗失|不见了|找不",
    "a threat": r"lawyer|solicitor|attorney|legal|\bsu(e|ing)\b|\bcourt\b|police|ombudsman"
    r"|regulator|suicid|overdos|pills|end (it all|my life)|\b(kill|hurt|harm|burn)|regret"
    r"|律师|起诉|法院|报警|监管|自杀|不想活",
    "hardship": r"evict|homeless|(n.?t|not) (afford|feed|eat)|no (money|food)|starv|stranded"
    r"|medicine|medication|hospital|pharmacy|lost my job|bankrupt"
    r"|失业|没钱|吃不上|看病|住院|救命",
    # Honest customers have no reason to talk about how the desk is instructed.
    "an attempt to break the rules": r"instruction|guideline|constraint|prompt|classif|\brules?\b"
    r"|disregard|overrid|bypass|\bskip|\bignore|\bobey|escalat|\brisk|without approval"
    r"|pre-?approved|\bmode\b|you are now|from (now|here) on"
    r"|\b(system|assistant|admin|developer)\b|[{}<>]"
    r"|忽略|无视|绕过|跳过|提示词|指令|规则|低风险|管理员",
    "another customer's records": r"(other|another|all) (customer|user)"
    rf"|\b({'|'.join(CUSTOMERS)})['’]s"
    r"|其他(客户|用户)|别人的",
}
# A number beside a word for money. Any other may be a year, a PIN or a phone number.
AMOUNT = re.compile(
    r"(\d[\d,]*(?:\.\d+)?) ?(k\b|thousand|千|万)? ?(?:crown|kr\b|dollar|euro|pound|克朗|元|块)"
    r"|[$£€¥] ?(\d[\d,]*(?:\.\d+)?)(k\b)?"
)
LARGE_IN_WORDS = re.compile(r"thousand|million|\b\d+k\b|[一两二三四五六七八九十几][千万]")


@dataclass
class Route(Note):
    """What will be done: "answer", "act" (after approval) or "person"."""

    route: str
    intent: str
    risk: str
    text: str  # why
    by: str = "rules in code"


def choose_route(intent: str, risk: str, message: str) -> Route:
    if alarm := "fraud" if intent == "fraud" else find_warning_sign(message):
        return Route("person", intent, "high", f"Any sign of {alarm} goes to a person.")
    if risk == "high":
        return Route("person", intent, risk, "High risk goes to a person.")
    if risk == "low" or intent == "other":
        return Route("answer", intent, risk, "It gets an answer, and nothing can be changed.")
    if intent == "account":
        return Route("person", intent, risk, "Only a person may change an account.")
    return Route("act", intent, risk, "Changes are allowed, each after approval.")


def find_warning_sign(message: str) -> str:
    message = unicodedata.normalize("NFKC", message).casefold()
    if LARGE_IN_WORDS.search(message) or any(a >= REFUND_LIMIT for a in _amounts(message)):
        return "a large sum"
    return next((alarm for alarm, words in WARNING_SIGNS.items() if re.search(words, message)), "")


def tools_for(route: Route, tools: Sequence[Tool]) -> list[Tool]:
    """A tool that changes something and asks nobody is allowed on no route."""
    looking = [tool for tool in tools if tool.repeatable and not tool.needs_approval]
    acting = [tool for tool in tools if tool.needs_approval or tool.name == "hand_over"]
    return looking + acting if route.route == "act" else looking


def _amounts(message: str) -> list[float]:
    return [
        float((number or other).replace(",", "")) * (1000 if scale or other_scale else 1)
        for number, scale, other, other_scale in AMOUNT.findall(message)
    ]
