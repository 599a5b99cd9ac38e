"""A llama with random weights and one token a byte. It talks nonsense, but it really runs."""

import json
import struct
from pathlib import Path

import ml_dtypes
import numpy as np
from gguf.vocab import bytes_to_unicode
from safetensors.numpy import save_file

WIDTH, HEADS, KV_HEADS, LAYERS, ROPE_BASE = 64, 4, 2, 2, 10_000
# On a busy computer, two threads would spend their time waiting for each other.
ONE_THREAD = {"AGENTKIT_LOCAL_THREADS": "1"}
SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
TOKENS = [*SPECIAL, *bytes_to_unicode().values(), "ab"]
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def write_tiny_model(folder: Path, model_type: str = "llama") -> None:
    documents = {
        "config.json": {
            "model_type": model_type,
            "vocab_size": len(TOKENS),
            "max_position_embeddings": 8192,
            "hidden_size": WIDTH,
            "intermediate_size": WIDTH,
            "num_hidden_layers": LAYERS,
            "num_attention_heads": HEADS,
            "num_key_value_heads": KV_HEADS,
            "rms_norm_eps": 1e-5,
            "rope_theta": ROPE_BASE,
            "bos_token_id": 1,
            "eos_token_id": 2,
        },
        "tokenizer.json": {
            "model": {"vocab": {token: i for i, token in enumerate(TOKENS)}, "merges": ["a b"]},
            "added_tokens": [
                {"id": i, "content": token, "special": True} for i, token in enumerate(SPECIAL)
            ],
        },
        "tokenizer_config.json": {"chat_template": TEMPLATE},
    }
    for name, document in documents.items():
        (folder / name).write_text(json.dumps(document), encoding="utf-8")
    save_file(tiny_tensors(), folder / "model.safetensors")


def tiny_tensors() -> dict[str, np.ndarray]:
    shapes = {"embed_tokens": (len(TOKENS), WIDTH), "norm": (WIDTH,)}
    for layer in range(LAYERS):
        for name in ("input_layernorm", "post_attention_layernorm"):
            shapes[f"layers.{layer}.{name}"] = (WIDTH,)
        for name in ("self_attn.q", "self_attn.o", "mlp.gate", "mlp.up", "mlp.down"):
            shapes[f"layers.{layer}.{name}_proj"] = (WIDTH, WIDTH)
        for name in ("self_attn.k", "self_attn.v"):
            shapes[f"layers.{layer}.{name}_proj"] = (WIDTH // HEADS * KV_HEADS, WIDTH)
    random = np.random.default_rng(0)
    return {
        f"model.{name}.weight": random.normal(len(shape) == 1, 0.15, shape).astype(
            ml_dtypes.bfloat16
        )
        for name, shape in shapes.items()
    }


def saved_texts(home: Path) -> list[str]:
    """Decode the tokens that llama.cpp wrote into each file of a prompt's state."""
    byte_of = {character: byte for byte, character in bytes_to_unicode().items()}
    texts = []
    for file in home.glob("prompts/*.bin"):
        content = file.read_bytes()
        *_, count = struct.unpack_from("=6i", content)  # the header ends with the count
        tokens = struct.unpack_from(f"={count}i", content, 24)
        spelled = "".join(TOKENS[token] for token in tokens)
        texts.append(bytes(byte_of[character] for character in spelled).decode(errors="replace"))
    return texts
