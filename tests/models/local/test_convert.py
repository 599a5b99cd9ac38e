from pathlib import Path

import gguf
import httpx2
import numpy as np
import pytest

from agentkit.models.local.convert import convert
from agentkit.models.local.server import serve
from tests.models.local.tiny_model import (
    HEADS,
    KV_HEADS,
    LAYERS,
    ROPE_BASE,
    TOKENS,
    WIDTH,
    tiny_tensors,
)


def original_log_probabilities(prompt: list[int]) -> np.ndarray:
    """The next token's odds under the source weights, worked out in plain numpy."""
    weights = {name: values.astype(np.float32) for name, values in tiny_tensors().items()}
    length, size = len(prompt), WIDTH // HEADS
    angles = np.outer(np.arange(length), ROPE_BASE ** (-np.arange(0, size, 2) / size))

    def project(x: np.ndarray, name: str) -> np.ndarray:
        return x @ weights[f"model.{name}.weight"].T

    def normalise(x: np.ndarray, name: str) -> np.ndarray:
        return x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-5) * weights[f"model.{name}.weight"]

    def by_head(x: np.ndarray) -> np.ndarray:
        heads = x.reshape(length, -1, size).swapaxes(0, 1)
        return heads.repeat(HEADS // KV_HEADS, axis=0) if len(heads) == KV_HEADS else heads

    def rotate(x: np.ndarray) -> np.ndarray:
        turned = (x[..., : size // 2] + 1j * x[..., size // 2 :]) * np.exp(1j * angles)
        return np.concatenate([turned.real, turned.imag], axis=-1)

    x = weights["model.embed_tokens.weight"][prompt]
    for layer in (f"layers.{n}" for n in range(LAYERS)):
        h = normalise(x, f"{layer}.input_layernorm")
        q, k, v = (by_head(project(h, f"{layer}.self_attn.{part}_proj")) for part in "qkv")
        attention = np.tril(np.exp(rotate(q) @ rotate(k).swapaxes(1, 2) / np.sqrt(size)))
        mixed = attention / attention.sum(-1, keepdims=True) @ v
        x = x + project(mixed.swapaxes(0, 1).reshape(length, WIDTH), f"{layer}.self_attn.o_proj")
        h = normalise(x, f"{layer}.post_attention_layernorm")
        gate, up = project(h, f"{layer}.mlp.gate_proj"), project(h, f"{layer}.mlp.up_proj")
        x = x + project(gate / (1 + np.exp(-gate)) * up, f"{layer}.mlp.down_proj")
    logits = project(normalise(x[-1], "norm"), "embed_tokens")
    return logits - np.log(np.exp(logits).sum())


def test_the_converted_model_predicts_what_the_original_does(
    tiny_gguf: Path, model_home: Path
) -> None:
    endpoint = serve(tiny_gguf, model_home)
    reply = httpx2.post(
        f"{endpoint.base_url}/completions",
        json={"prompt": "<|im_start|>crab-cakes", "max_tokens": 1, "logprobs": 20}
        | {"grammar": 'root ::= "x"'},
        headers={"Authorization": f"Bearer {endpoint.api_key}"},
        trust_env=False,
        timeout=60,
    ).json()

    prompt = [TOKENS.index(token) for token in ["<|im_start|>", "c", "r", "ab", *"-cakes"]]
    expected = original_log_probabilities(prompt)
    likeliest = reply["choices"][0]["logprobs"]["content"][0]["top_logprobs"]
    assert len(likeliest) == 20
    # The margin is for 8-bit rounding, which differs between CPUs.
    assert [token["logprob"] for token in likeliest] == pytest.approx(
        [expected[token["id"]] for token in likeliest], abs=0.3
    )


@pytest.mark.parametrize("quantisation", ["Q4_0", "Q8_0"])
def test_norms_and_embeddings_keep_more_bits(
    tiny_source: Path, tmp_path: Path, quantisation: str
) -> None:
    convert(tiny_source, tmp_path / "model.gguf", quantisation)

    stored = {t.name: t.tensor_type.name for t in gguf.GGUFReader(tmp_path / "model.gguf").tensors}
    assert stored["blk.1.ffn_up.weight"] == quantisation
    assert stored["token_embd.weight"] == "Q8_0"
    assert stored["output_norm.weight"] == "F32"
