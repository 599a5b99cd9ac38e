"""What the model really reads, as the real server lays it out."""

from pathlib import Path

import httpx2
import pytest
from safetensors.numpy import save_file

from agentkit.core import Ask, Call, Reply, system, tool_result, user
from agentkit.models import Local
from agentkit.models.local.convert import convert
from agentkit.models.local.server import serve
from agentkit.models.local.template import smollm3_template, template_for
from agentkit.tools import calculator
from tests.models.local import tiny_model

CALLS = [Call("calculator", {"expression": text}, text) for text in ("6*7", "1+1")]
MESSAGES = [
    system("Be brief. /think"),
    user("库存 {{ x }}?"),
    Reply("Let me see.", CALLS).message,
    tool_result("6*7", "forty-two"),
    tool_result("1+1", "two"),
]


def converted(folder: Path, model_type: str = "llama") -> Path:
    tiny_model.write_tiny_model(folder, model_type)
    (folder / "model.safetensors").unlink()
    tensors = list(tiny_model.tiny_tensors().items())
    for number, half in enumerate([tensors[:9], tensors[9:]], 1):
        save_file(dict(half), folder / f"model-0000{number}-of-00002.safetensors")
    convert(folder, folder / "any name.gguf", "Q8_0")
    return folder / "any name.gguf"


def prompt_for(request: Ask, model: Path, home: Path) -> str:
    endpoint = serve(model, home)
    response = httpx2.post(
        endpoint.base_url.replace("/v1", "/apply-template"),
        json=Local().body_for(request),
        headers={"Authorization": f"Bearer {endpoint.api_key}"},
        trust_env=False,
        timeout=60,
    )
    return response.raise_for_status().json()["prompt"]


@pytest.mark.parametrize("model_type", ["llama", "smollm3"])
def test_every_message_tool_call_and_result_reaches_the_model(tmp_path, model_home, model_type):
    model = converted(tmp_path, model_type)
    assert (template_for(model) == smollm3_template()) == (model_type == "smollm3")
    prompt = prompt_for(Ask(MESSAGES, tools=[calculator]), model, model_home)
    parts = ["Be brief. /think", calculator.description, "库存 {{ x }}?", "Let me see."]
    places = [prompt.index(part) for part in [*parts, '"6*7"', '"1+1"', "forty-two", "\ntwo\n"]]
    assert places == sorted(places)

    plain = prompt_for(Ask(MESSAGES[:2]), model, model_home)
    assert plain.count("<|im_start|>") == plain.count("<|im_end|>") + 1 == 3
    assert "tool" not in plain and "Today" not in plain


def test_a_template_that_knows_tools_is_left_alone(tmp_path, monkeypatch):
    own = "{% for m in messages %}{{ m.content }}{{ m.tool_calls }}{% endfor %}"
    monkeypatch.setattr(tiny_model, "TEMPLATE", own)
    assert template_for(converted(tmp_path)) == own


def test_a_file_with_no_template_still_gets_its_tools(tmp_path, model_home, monkeypatch):
    monkeypatch.setattr(tiny_model, "TEMPLATE", "")
    prompt = prompt_for(Ask("Hi", tools=[calculator]), converted(tmp_path), model_home)
    assert calculator.description in prompt and "user\nHi" in prompt
