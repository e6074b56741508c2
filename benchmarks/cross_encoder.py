"""What a roberta-base cross-encoder would cost on a database's candidates. It needs PyTorch."""

import time

import numpy as np
from sqlalchemy import text

from jcoref.db.database import Database
from jcoref.downloads import hub_file
from jcoref.resolve.stored_candidates import candidates_among

SAMPLE = 96
PAIRS_PER_BATCH = 8
SENTENCES = text("SELECT mention_id, sentence FROM chain_mentions WHERE mention_id = ANY(:ids)")


def cross_encoder_seconds(database: Database) -> tuple[int, float]:
    """The number of candidates, and the CPU time to read the two sentences of each.

    The network has roberta-base's shape and random weights, which take the same time.
    """
    import torch
    from tokenizers import Tokenizer

    with database.read() as connection:
        document_ids = connection.scalars(text("SELECT document_id FROM articles")).all()
        ends = candidates_among(connection, document_ids).ends
        sample = np.random.default_rng(0).choice(ends, SAMPLE)
        sentences = dict(connection.execute(SENTENCES, {"ids": sample.ravel().tolist()}).all())
    vocabulary = hub_file("FacebookAI/roberta-base", "tokenizer.json")
    tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
    lengths = sorted(
        min(512, sum(len(tokenizer.encode(sentences[end]).ids) for end in pair))
        for pair in sample.tolist()
    )

    torch.set_num_threads(1)
    layer = torch.nn.TransformerEncoderLayer(768, 12, 3072, activation="gelu", batch_first=True)
    network = torch.nn.TransformerEncoder(layer, 12).eval()
    with torch.inference_mode():
        network(torch.randn(1, 8, 768))
        started = time.process_time()
        for start in range(0, SAMPLE, PAIRS_PER_BATCH):
            batch = lengths[start : start + PAIRS_PER_BATCH]
            network(torch.randn(len(batch), batch[-1], 768))
    return len(ends), (time.process_time() - started) / SAMPLE * len(ends)
