"""The models that can answer a pattern: remote, local, recorded, scripted, or a person."""

from agentkit.core import Model, ModelError, Reply
from agentkit.models.by_role import ByRole
from agentkit.models.choose import MODEL_CHOICES, Auto, choose_model
from agentkit.models.embedding import Embedder
from agentkit.models.local.model import Local
from agentkit.models.person import Person
from agentkit.models.recorded import Recorded
from agentkit.models.remote.client import Remote
from agentkit.models.scripted import Scripted
from agentkit.models.streaming import Words
from agentkit.models.usage import Usage

__all__ = [
    "MODEL_CHOICES", "Auto", "ByRole", "Embedder", "Local", "Model", "ModelError", "Person",
    "Recorded", "Remote", "Reply", "Scripted", "Usage", "Words", "choose_model",
]  # fmt: skip
