"""The speed floor: the two stock models, bare, on two processes of one thread each.

python -m benchmarks.floor ARTICLES.jsonl
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from jcoref.analysis.parser import keep_torch_out
from jcoref.downloads import hub_file, spacy_model

PROCESSES = 2
SENTENCES_PER_BATCH = 8
MINILM = "Xenova/all-MiniLM-L6-v2"
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
)


def model_files() -> tuple[Path, Path, Path]:
    return (
        spacy_model("en_core_web_md"),
        hub_file(MINILM, "onnx/model_quantized.onnx"),
        hub_file(MINILM, "tokenizer.json"),
    )


def floor_seconds(articles: Path) -> float:
    """The wall time, with loading and without downloading."""
    model_files()
    started = time.monotonic()
    command = [sys.executable, "-m", "benchmarks.floor", str(articles)]
    processes = [
        subprocess.Popen([*command, str(share)], env=os.environ | ONE_THREAD)
        for share in range(PROCESSES)
    ]
    if any([process.wait() for process in processes]):  # noqa: C419  Wait for all of them.
        raise SystemExit("A process of the floor failed.")
    return time.monotonic() - started


def read_share(articles: Path, share: int) -> None:
    """Run both models over one process's share of the texts, and keep nothing."""
    keep_torch_out()  # As in jcoref's own workers.
    import numpy as np
    import onnxruntime
    import spacy
    from tokenizers import Tokenizer

    pipeline, network, vocabulary = model_files()
    nlp = spacy.load(pipeline)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(network, options)
    tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
    records = map(json.loads, articles.read_bytes().splitlines()[share::PROCESSES])
    for record in records:
        document = nlp(f"{record.get('title') or ''}\n{record['text']}")
        sentences = [tokenizer.encode(one.text, padding=None).ids for one in document.sents]
        sentences.sort(key=len)
        for start in range(0, len(sentences), SENTENCES_PER_BATCH):
            batch = sentences[start : start + SENTENCES_PER_BATCH]
            ids = np.array([[*row, *[0] * (len(batch[-1]) - len(row))] for row in batch])
            mask = (ids > 0).astype(np.int64)
            session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0})


if __name__ == "__main__":
    if len(sys.argv) > 2:
        read_share(Path(sys.argv[1]), int(sys.argv[2]))
    else:
        print(f"{floor_seconds(Path(sys.argv[1])):.1f} s")
