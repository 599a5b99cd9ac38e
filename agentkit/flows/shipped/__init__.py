"""The flows that come with agentkit, with the titles and examples that the page shows for them."""

from agentkit.patterns import About, Example
from agentkit.patterns.parts.tasks import DEEPER, LAKE, PRODUCT

ABOUT = {
    "flow:react": About("Flow: ReAct", examples=[Example(LAKE, DEEPER)]),
    "flow:router": About(
        "Flow: a router",
        examples=[
            Example("Who designed the Copper Tower?", "Ida Renn designed it."),
            Example(PRODUCT, "7006000"),
        ],
    ),
    "flow:look_up": About(
        "Flow: look up",
        examples=[
            Example("When did the Willow Bridge open?", "It opened in 2001."),
            Example("柳树桥是哪一年开通的？", "柳树桥于2001年开通。"),
        ],
    ),
    "flow:taller": About(
        "Flow: sub-flows",
        examples=[Example("Copper Tower, Gull Lighthouse", "The Copper Tower is 100 metres tall.")],
    ),
}
