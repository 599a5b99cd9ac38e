"""Measure the recall of search by keywords and by meaning on HotpotQA. No LLM is needed."""

import json
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean

from agentkit.models.embedding import ENGLISH, Embedder
from agentkit.tools.builtin.documents import load_documents
from agentkit.tools.builtin.index import Index
from agentkit.tools.builtin.meaning import MeaningIndex


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with HotpotQA")
    parser.add_argument("--embedder", default=ENGLISH)
    options = parser.parse_args()
    documents = load_documents(options.data / "hotpotqa_corpus.jsonl")
    lines = (options.data / "hotpotqa.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    embedder = Embedder(options.embedder, download=True)
    embedder(["Load it before the clock starts."])

    index_makers = {
        "keywords": Index,
        "meaning": lambda documents: MeaningIndex(documents, embedder),
    }
    for name, make_index in index_makers.items():
        start_time = time.perf_counter()
        index = make_index(documents)
        print(
            f"{name}: {len(index.passages):,} passages in {time.perf_counter() - start_time:.1f} s"
        )
        for count in (2, 5, 10):
            shares = [recall(index.find(row["question"], count), row) for row in rows]
            both = fmean(share == 1 for share in shares)
            print(f"  of {len(rows)} at {count}: recall {fmean(shares):.1%}, both {both:.1%}")


def recall(hits: list, row: dict) -> float:
    """Return the share of the question's two articles that the hits come from."""
    found = {hit.title for hit in hits}
    return fmean(title in found for title in row["supporting_titles"])


if __name__ == "__main__":
    main()
