"""Score anyone's CoNLL response against a key."""

from pathlib import Path

from jcoref.errors import JcorefError
from jcoref.evaluation.conll import Part, read_conll
from jcoref.evaluation.metrics import Clusters, Scores, score_parts


def score(key: Path | str, response: Path | str, *, singletons: bool = True) -> Scores:
    """Score two CoNLL files. With `singletons=False`, clusters of one are dropped from both."""
    keys, responses = read_conll(Path(key)), read_conll(Path(response))
    for name, part in responses.items():
        if name not in keys:
            raise JcorefError(f"{response}: the document {name} is not in the key, {key}")
        if part.token_count != keys[name].token_count:
            raise JcorefError(
                f"{response}: the document {name} has {part.token_count} tokens, but "
                f"{keys[name].token_count} in the key, so their mentions cannot be compared"
            )

    def clusters(part: Part) -> Clusters:
        return [found for found in part.clusters.values() if singletons or len(set(found)) > 1]

    return score_parts(
        (clusters(part), clusters(responses.get(name, Part()))) for name, part in keys.items()
    )
