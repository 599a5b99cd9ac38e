"""The process that holds the model. It runs llama.cpp's server, and ends when it is unused."""

import json
import os
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from agentkit.models.local.server_files import ServerFiles
from agentkit.models.local.template import template_for

# 8,192 tokens take 0.6 GB in SmolLM3 and 1.6 GB in SmolLM2. These two sizes suit an 8 GB laptop.
CONTEXT_TOKENS = 8192
PROMPT_CACHE_MIB = 1024
BATCH_TOKENS = 64  # the server reports its progress, and can be stopped, after each batch
POLL_SECONDS = 0.5


def main(files: ServerFiles, model: Path, idle_seconds: float, threads: int) -> None:
    with files.running_lock().acquire(timeout=2):
        key = secrets.token_urlsafe(32)
        server = _load(model, key, threads, files.prompts)
        files.write_address(server.listening_address, key)
        with suppress(FileNotFoundError):  # somebody deleted the address to stop the server
            _wait_until_idle(files, idle_seconds)
        # Exit at once, so that the lock and the model's memory are released together.
        os._exit(0)


def _load(model: Path, key: str, threads: int, prompts: Path) -> Any:
    try:
        import xllamacpp
    except (ImportError, OSError) as error:
        sys.exit(f"error: xllamacpp, which runs it, does not work on this computer ({error})")

    params = xllamacpp.CommonParams()
    params.model.path = str(model)
    params.model_alias = {"local"}  # otherwise replies would carry the file's path
    params.chat_template = template_for(model)
    params.hostnames = ["127.0.0.1"]
    params.port = 0  # any free one
    params.api_keys = [key]
    params.ui = False
    params.verbosity = 1  # errors only
    if threads:  # otherwise llama.cpp takes every core
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.n_ctx = CONTEXT_TOKENS
    params.n_batch = params.n_ubatch = BATCH_TOKENS
    params.n_parallel = 1  # requests queue, and each has the whole context
    # On a CPU, flash attention slows down a great deal as the conversation grows.
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    # Patterns alternate between prompts. Cache each prompt when another arrives, however alike
    # the two are, so that the model need not read it again.
    params.cache_ram_mib = PROMPT_CACHE_MIB
    params.slot_prompt_similarity = 0
    params.slot_save_path = f"{prompts}{os.sep}"
    try:
        return xllamacpp.Server(params)
    except Exception:
        time.sleep(POLL_SECONDS)  # llama.cpp is still writing the cause, on a thread of its own
        raise


def _wait_until_idle(files: ServerFiles, idle_seconds: float) -> None:
    url, key = files.read_address()
    while True:
        time.sleep(POLL_SECONDS)
        busy = _is_busy(url, key)
        with files.decision_lock():
            if busy:
                files.mark_used()
            elif time.time() - files.address.stat().st_mtime > idle_seconds:
                files.address.unlink()
                return


def _is_busy(url: str, key: str) -> bool:
    request = Request(f"{url}/slots", headers={"Authorization": f"Bearer {key}"})
    without_proxy = build_opener(ProxyHandler({}))
    try:
        with without_proxy.open(request, timeout=2) as response:
            return any(slot["is_processing"] for slot in json.load(response))
    except TimeoutError:
        return True  # the server does not answer while it reads a long prompt


if __name__ == "__main__":
    folder, model_path, idle, threads = sys.argv[1:]
    main(ServerFiles(Path(folder)), Path(model_path), float(idle), int(threads))
