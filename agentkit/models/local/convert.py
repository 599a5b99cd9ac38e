"""Turn SmolLM2's or SmolLM3's safetensors into a quantised GGUF file, without torch."""

import json
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (importing it teaches numpy the bfloat16 type)
import numpy as np
from gguf import GGMLQuantizationType as Storage
from gguf import TokenType
from numpy.typing import NDArray
from safetensors import safe_open

EMBEDDINGS = ("token_embd.weight", "output.weight")
# For each `model_type`, llama.cpp's name for the way in which it splits text before merging.
PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}


def convert(
    source: Path,
    target: Path,
    quantisation: str = "Q4_0",
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """Write the model in the folder `source` to `target`, as Q4_0 or Q8_0."""
    config = {"model_type": "llama"} | _read_json(source / "config.json")
    with closing(gguf.GGUFWriter(target, config["model_type"])) as writer:
        writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantisation}"])
        writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
        _add_architecture(writer, config)
        _add_tokenizer(writer, source, config)
        _write_tensors(writer, source, config, Storage[quantisation], progress)


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_tokenizer(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any]) -> None:
    tokenizer = _read_json(source / "tokenizer.json")
    added = tokenizer["added_tokens"]
    ids = dict(tokenizer["model"]["vocab"])
    ids |= {token["content"]: token["id"] for token in added if token["content"] not in ids}
    tokens = sorted(ids, key=ids.__getitem__)
    # A control token is hidden from the reply. The others, such as <tool_call>, must show.
    types = {
        token["content"]: TokenType.CONTROL if token["special"] else TokenType.USER_DEFINED
        for token in added
    }
    merges = tokenizer["model"]["merges"]  # each is "a b" or ["a", "b"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)  # the chat template writes it
    if (template_file := source / "chat_template.jinja").exists():
        writer.add_chat_template(template_file.read_text(encoding="utf-8"))
    elif template := _read_json(source / "tokenizer_config.json").get("chat_template"):
        writer.add_chat_template(template)


def _write_tensors(
    writer: gguf.GGUFWriter,
    source: Path,
    config: dict[str, Any],
    usual_storage: Storage,
    progress: Callable[[int, int], None],
) -> None:
    """Write the table of tensors, then each in turn, so that only one is in memory."""
    name_map = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with ExitStack() as opened:
        paths = sorted(source.glob("model*.safetensors"))
        files = [opened.enter_context(safe_open(path, framework="numpy")) for path in paths]
        file_of = {name: file for file in files for name in file.offset_keys()}
        table = []
        for source_name, file in file_of.items():
            name = name_map[source_name.removesuffix(".weight")] + ".weight"
            shape = file.get_slice(source_name).get_shape()
            storage = _storage_for(name, shape, usual_storage)
            size = int(np.prod(gguf.quant_shape_to_byte_shape(shape, storage)))
            writer.add_tensor_info(name, shape, np.dtype(np.float32), size, storage)
            table.append((source_name, name, storage, size))
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()

        done = 0
        total = sum(size for *_, size in table)
        for source_name, name, storage, size in table:
            values = file_of[source_name].get_tensor(source_name).astype(np.float32)
            if name.endswith("attn_q.weight"):
                values = _interleave_halves(values, config["num_attention_heads"])
            elif name.endswith("attn_k.weight"):
                values = _interleave_halves(values, config["num_key_value_heads"])
            writer.write_tensor_data(gguf.quantize(values, storage))
            done += size
            progress(done, total)


def _storage_for(name: str, shape: list[int], usual: Storage) -> Storage:
    """Keep more bits where rounding hurts most: the norms and the embeddings."""
    if len(shape) == 1:
        return Storage.F32
    return Storage.Q8_0 if name in EMBEDDINGS else usual


def _interleave_halves(rows: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Reorder each head's rows for llama.cpp's rotary position embedding.

    That embedding rotates rows in pairs. The source pairs a head's first half with its second
    half, while llama.cpp pairs neighbouring rows.
    """
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
