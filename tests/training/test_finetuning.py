"""A new encoder, from PyTorch to ONNX. It needs the `train` extra."""

import numpy as np
import pytest

from jcoref.analysis.analyser import Analyser
from jcoref.analysis.encoder import TOKENIZER_FILE
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.model import load_model
from jcoref.training.encoders import train_encoder
from jcoref.training.labelled import LabelledAnalysis

pytest.importorskip("torch")

TEXT = "The mayor opened a bridge. A pilot landed the plane. The cook baked bread."
CLUSTERS = {"opened": "one", "baked": "one"}


def test_finetuning_draws_a_cluster_together_in_the_exported_encoder(tmp_path):
    analysis = Analyser().analyse(1, TEXT)
    clusters = {m.mention_id: CLUSTERS.get(m.head, m.head) for m in analysis.mentions}
    documents = [
        LabelledAnalysis(
            analysis=analysis, story=story, topic="", clusters=clusters, sentences=[(0, len(TEXT))]
        )
        for story in "abc"
    ]
    tokenizer = load_model().folder / TOKENIZER_FILE
    opened, landed, baked = np.flatnonzero([m.kind == "event" for m in analysis.mentions])

    def cosines(stock):
        encoder = train_encoder(documents, [], tokenizer, tmp_path / str(stock), stock=stock)
        analysis.vectors = encoder.vectors(analysis)
        vectors = MentionTable([analysis]).mention_vectors
        return encoder, vectors.cosines(np.array([opened, opened]), np.array([baked, landed]))

    (_, before), (encoder, after) = cosines(stock=True), cosines(stock=False)
    assert after[0] > max(before[0], after[1]) + 0.2
    tags = encoder.read(TEXT, [(0, 26)]).tags([0, TEXT.index("opened"), TEXT.index("mayor")])
    assert tags.argmax(axis=1).tolist() == [0, 1, 2]
