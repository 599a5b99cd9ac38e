"""The built-in patterns, each in its own folder. Begin with `react/react.py`.

In each folder, the file with the pattern's name holds the algorithm. `__init__.py` registers the
pattern with its title, flowchart and examples.
"""

from agentkit.patterns.about import PATTERNS, About, Card, Chart, Example, Pattern, register
from agentkit.patterns.parts.critic import critique
from agentkit.patterns.parts.passes_tests import passes_tests
from agentkit.patterns.parts.summarize import summarize
from agentkit.patterns.parts.team import Agent

# Importing a pattern registers it. Within a group, the page lists the patterns in this order.
# isort: off
from agentkit.patterns.react import react as react, react_loop
from agentkit.patterns.function_calling import function_calling as function_calling, tool_loop
from agentkit.patterns.reflection import reflection as reflection
from agentkit.patterns.plan_execute_replan import plan_execute_replan as plan_execute_replan
from agentkit.patterns.plan_execute import plan_execute as plan_execute
from agentkit.patterns.hitl import hitl as hitl
from agentkit.patterns.triage import triage as triage
from agentkit.patterns.rewoo import rewoo as rewoo
from agentkit.patterns.vote import vote as vote
from agentkit.patterns.supervisor import supervisor as supervisor
from agentkit.patterns.handoff import handoff as handoff
from agentkit.patterns.code_act import code_act as code_act
from agentkit.patterns.coding_agent import coding_agent as coding_agent
from agentkit.patterns.rag import rag as rag
from agentkit.patterns.compacting import compacting as compacting
from agentkit.patterns.dual_llm import dual_llm as dual_llm
from agentkit.patterns.no_tools import no_tools as no_tools
# isort: on

__all__ = [
    "PATTERNS", "About", "Agent", "Card", "Chart", "Example", "Pattern", "critique",
    "passes_tests", "react_loop", "register", "summarize", "tool_loop",
]  # fmt: skip
__all__ += PATTERNS
