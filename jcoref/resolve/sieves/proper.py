"""The sieves for proper names: the same name, and a short form of a longer one."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from jcoref.analysis.syntax import word_set
from jcoref.resolve.names.ambiguity import is_generic
from jcoref.resolve.names.identity import name_head
from jcoref.resolve.names.spelling import Words
from jcoref.resolve.names.vocabulary import JOINING_WORDS, USUAL_NAMES
from jcoref.resolve.sieves.clusters import NEAREST, Antecedents, Clusters, Profile
from jcoref.resolve.sieves.phrases import Phrase

# The last words of a body's name, which say what it does and are dropped after the first mention.
_TRADES = word_set("""
    airlines airways bank brands capital chemical communications companies company computer
    electric electronics energy enterprises entertainment financial foods foundation group holdings
    industries institute international labs magazine management media motor motors network networks
    news partners petroleum pharma pharmaceuticals pictures platforms resources services software
    solutions stores studios systems technologies technology university worldwide
""")


def _full_name(phrase: Phrase) -> Hashable:
    """A key for a name that can stand on its own, else None."""
    if phrase.person:
        return phrase.person.key if phrase.person.first else None
    return phrase.name if phrase.has_own_name else None


def match_names(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join the mentions of one full name."""
    seen = Antecedents(clusters)
    for phrase in phrases:
        if key := _full_name(phrase):
            # The tagger may call one name a person's here and a company's there.
            for other in seen.nearest(phrase.written) or seen.nearest(key):
                rule = "exact_string" if other.written == phrase.written else "relaxed_string"
                if clusters.join(other, phrase, rule):
                    break
            seen.add(key, phrase)
            if phrase.written != key:
                seen.add(phrase.written, phrase)


def match_names_across(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join clusters of different documents that mostly go by the same full name."""
    seen = Antecedents(clusters)
    done = set()
    for phrase in phrases:
        key = _full_name(phrase)
        if key and clusters.of(phrase) not in done and key == _main_name(clusters.profile(phrase)):
            for other in seen.nearest(key) or seen.nearest(phrase.written):
                if clusters.join(other, phrase, "full_name"):
                    break
            for spelling in {key, phrase.written}:
                seen.add(spelling, phrase)
            done.add(clusters.of(phrase))


def _main_name(profile: Profile) -> Hashable:
    if full := [(count, name.key) for name, count in profile.persons.items() if name.first]:
        return max(full)[1]
    return max(profile.names, key=lambda name: (len(name), profile.names[name], name), default=None)


def match_personal_names(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join "J. Smith" to "John Smith", and a bare surname to the person who bears it."""
    families: dict[str, list[Phrase]] = {}
    for phrase in _body_first(phrases):
        if phrase.person:
            families.setdefault(phrase.person.last, []).append(phrase)
    for family in families.values():
        _match_family(family, clusters)


def _body_first(phrases: Sequence[Phrase]) -> list[Phrase]:
    """A headline is written for those who will read on, so its short names point forwards."""
    return sorted(phrases, key=lambda phrase: phrase.in_headline)


def _match_family(family: Sequence[Phrase], clusters: Clusters) -> None:
    """Share out the mentions of one surname.

    A bare surname stays with whoever went by it last: one "Melania Trump" does not take over the
    "Trump" of an article about her husband. Right after another bearer is named, it is left alone.
    """
    bearers = Antecedents(clusters)
    holders: dict[Hashable, Phrase] = {}
    named: Phrase | None = None
    for phrase in family:
        assert phrase.person
        known = [other for other in bearers.nearest("") if not clusters.contradict(other, phrase)]
        if phrase.person.first:
            if len(known) == 1:
                clusters.join(known[0], phrase, "proper_head")
            bearers.add("", phrase)
            named = phrase
            continue
        known = _likeliest(phrase, known, clusters)
        usage = (phrase.gender, phrase.person.generation)
        holder = holders.get(usage)
        if holder is None:
            if len(known) == 1:
                clusters.join(known[0], phrase, "proper_head")
            holders[usage] = phrase
            continue
        rival = named if named in known and clusters.of(named) != clusters.of(holder) else None
        if rival and len(known) == 1 and _is_named(holder, clusters):
            clusters.join(rival, phrase, "proper_head")
        elif not (rival and _is_near(rival, phrase)) and clusters.join(
            holder, phrase, "exact_string"
        ):
            holders[usage] = phrase


def _likeliest(short: Phrase, bearers: list[Phrase], clusters: Clusters) -> list[Phrase]:
    """Narrow the bearers of a surname down by "Jr.", then by the title that comes with it."""
    assert short.person
    generation = short.person.generation
    exact = [b for b in bearers if b.person and b.person.generation == generation]
    bearers = exact if exact or generation else bearers
    titled = [b for b in bearers if short.word_before in clusters.profile(b).words]
    return titled or bearers


def _is_named(phrase: Phrase, clusters: Clusters) -> bool:
    return any(name.first for name in clusters.profile(phrase).persons)


def _is_near(earlier: Phrase, later: Phrase) -> bool:
    """Whether the later phrase is in the same sentence as the earlier one, or in the next."""
    gap = later.mention.sentence_start - earlier.mention.sentence_end
    same_document = earlier.mention.document_id == later.mention.document_id
    return same_document and not later.in_headline and gap < 5


def match_name_ends(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join "the Saints" to "the New Orleans Saints", but not "Mexico" to "New Mexico"."""
    _match_short_forms(phrases, clusters, "proper_head", _ends)


def match_name_starts(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join "Circuit City" to "Circuit City Stores", and "Melania" to "Melania Trump"."""
    _match_short_forms(phrases, clusters, "relaxed_head", _starts)


def _ends(phrase: Phrase) -> Iterable[Words]:
    name = phrase.name
    if JOINING_WORDS.isdisjoint(name) and len(name_head(name)) == 1:
        return [name[start:] for start in range(max(1, len(name) - NEAREST), len(name))]
    return ()


def _starts(phrase: Phrase) -> Iterable[Words]:
    if phrase.person:
        return [(phrase.person.first,)] if phrase.person.first else ()
    # "The House Judiciary Committee" is a part of the House, not another name for it.
    name = phrase.name
    return [
        name[:end]
        for end in range(1, min(len(name), NEAREST))
        if name[end] == "of" or (_TRADES.issuperset(name[end:]) and not is_generic(name[:end]))
    ]


def _match_short_forms(
    phrases: Sequence[Phrase],
    clusters: Clusters,
    rule: str,
    short_forms: Callable[[Phrase], Iterable[Words]],
) -> None:
    """Join a name to the only longer one of its type that came first and can be cut down to it."""
    longer = Antecedents(clusters)
    introduced = set()
    for phrase in _body_first(phrases):
        if not phrase.has_own_name or phrase.is_place:
            continue
        if clusters.of(phrase) not in introduced and phrase.written not in USUAL_NAMES:
            fitting = list(longer.nearest(phrase.name or phrase.written))
            if len(fitting) == 1 and _same_type(fitting[0], phrase, clusters):
                clusters.join(fitting[0], phrase, rule)
        introduced.add(clusters.of(phrase))
        for form in short_forms(phrase):
            longer.add(form, phrase)


def _same_type(long: Phrase, short: Phrase, clusters: Clusters) -> bool:
    mine, theirs = clusters.profile(long).types, clusters.profile(short).types
    return not long.overlaps(short) and (not mine or not theirs or not mine.isdisjoint(theirs))
