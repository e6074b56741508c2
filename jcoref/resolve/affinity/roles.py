"""Pair features from the mentions' neighbours in the syntax: arguments, predicates, appositives."""

import numpy as np

from jcoref.resolve.affinity.bags import Rows, Values
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.affinity.wording import Features, Wording, extremes

_ROLES = ("arg0", "arg1", "arg2", "time", "location")
_SAME_THING = ("appositive", "title", "copula", "relative")
_PERSONAL = ("he", "him", "his", "she", "her", "i", "me", "my")
_NONE = -1


class Roles:
    def __init__(self, table: MentionTable, wording: Wording) -> None:
        self._table, self._wording = table, wording
        count = len(table.ids)
        links = [
            (argument.predicate_id, argument.argument_id, _ROLES.index(argument.role))
            for analysis in table.analyses
            for argument in analysis.arguments
        ]
        ids = np.array(links, np.int64).reshape(-1, 3)
        ids = ids[np.lexsort(ids.T[::-1])]
        predicates, arguments, roles = table.rows_of(ids[:, 0]), table.rows_of(ids[:, 1]), ids[:, 2]
        self._fillers = {
            role: _first(count, predicates[roles == number], arguments[roles == number])
            for number, role in enumerate(_ROLES)
        }
        self._fillers["predicate"] = _first(count, arguments, predicates)
        self._own_roles = _first(count, arguments, roles)
        self._fillers |= _neighbours(table, wording.sentences)
        self._meant = _meant(table, self._own_roles)

        tokens = wording.tokens
        rows, places = tokens.between(tokens.starts[arguments], tokens.ends[arguments])
        self._participants = tokens.bags(count, predicates[rows], places, weighed=True)

        same = [
            (construct.mention_id, construct.other_id)
            for analysis in table.analyses
            for construct in analysis.constructs
            if construct.relation in _SAME_THING
        ]
        one, other = table.rows_of(np.array(sorted(same), np.int64).reshape(-1, 2)).T
        self._aliases = _first(count, np.concatenate([one, other]), np.concatenate([other, one]))

    def features(self, left: Rows, right: Rows) -> Features:
        yield "cosine", self._table.mention_vectors.cosines(left, right)
        for role, fillers in self._fillers.items():
            mine, theirs = self._meant[fillers[left]], self._meant[fillers[right]]
            known, cosine = self._compare(mine, theirs)
            yield f"{role}_known", known
            yield f"{role}_cosine", cosine
            yield (
                f"{role}_same",
                known & (self._wording.lemmas[mine] == self._wording.lemmas[theirs]),
            )
            if role in ("arg0", "arg1"):
                names, lemmas = self._wording.name_codes, self._wording.lemmas
                named = known & (names[mine] > 0) & (names[theirs] > 0)
                yield f"{role}_other_name", named & (lemmas[mine] != lemmas[theirs])
                yield from extremes(f"{role}_stated", fillers != _NONE, left, right)
                vague = (fillers != _NONE) & self._table.is_pronoun[fillers]
                yield from extremes(f"{role}_pronoun", vague, left, right)
        agents, patients = self._fillers["arg0"], self._fillers["arg1"]
        yield (
            "roles_crossed",
            self._best(agents[left], patients[right], patients[left], agents[right]),
        )
        yield "participants", self._participants.overlaps(left, right)[0]
        yield from extremes("has_participants", self._participants.counts > 0, left, right)
        roles = self._own_roles
        yield "same_role", (roles[left] == roles[right]) & (roles[left] != _NONE)
        predicates = self._fillers["predicate"]
        yield "governs", (predicates[left] == right) | (predicates[right] == left)
        yield "alias_cosine", self._best(self._aliases[left], right, left, self._aliases[right])

    def _compare(self, mine: Rows, theirs: Rows) -> tuple[Values, Values]:
        """Whether both mentions are there and say what they mean, and if so their cosine."""
        vague = self._table.is_pronoun
        known = (mine != _NONE) & (theirs != _NONE) & ~vague[mine] & ~vague[theirs]
        cosines = np.zeros(len(mine), np.float32)
        cosines[known] = self._table.mention_vectors.cosines(mine[known], theirs[known])
        return known, cosines

    def _best(self, one: Rows, other: Rows, third: Rows, fourth: Rows) -> Values:
        return np.maximum(self._compare(one, other)[1], self._compare(third, fourth)[1])


def _neighbours(table: MentionTable, sentences: Rows) -> dict[str, Rows]:
    """For each mention, the nearest entity on either side in its sentence."""
    rows, entities = np.arange(len(sentences)), np.flatnonzero(~table.is_event)
    padded = np.append(entities, _NONE)
    found = {
        "left": padded[np.searchsorted(entities, rows) - 1],
        "right": padded[np.searchsorted(entities, rows, side="right")],
    }
    return {side: np.where(sentences[own] == sentences, own, _NONE) for side, own in found.items()}


def _meant(table: MentionTable, roles: Rows) -> Rows:
    """Each row itself, but for "he", "she" and "I" a guess: the last person named as an agent."""
    mentions, rows = table.mentions, np.arange(len(roles))
    agents = np.array([mention.name_type == "PERSON" for mention in mentions]) & (roles == 0)
    last = np.maximum.accumulate(np.where(agents, rows, _NONE))
    personal = np.array([mention.head in _PERSONAL for mention in mentions]) & table.is_pronoun
    guessed = personal & (last != _NONE) & (table.documents[last] == table.documents)
    return np.append(np.where(guessed, last, rows), _NONE)


def _first(count: int, rows: Rows, values: Rows) -> Rows:
    """For each of `count` rows, the first value that is given for it."""
    found = np.full(count, _NONE)
    distinct, places = np.unique(rows, return_index=True)
    found[distinct] = values[places]
    return found
