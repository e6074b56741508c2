"""ECB+ as it is distributed: tokens, markables and relations in the XML of the CAT tool."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from lxml import etree

from jcoref.ingest.markup import parse_xml
from jcoref.ingest.records import InputError, Record, make_record

_FILE_NAME = re.compile(r"(\d+)_\d+ecb(plus)?\.xml")
_SPELLINGS = {"``": '"', "''": '"', "`": "'"}
_OPENING = {"(", "[", "{", "“", "‘", "``", "`", "$", "£", "€", "#", "@"}
_CLOSING = re.compile(r"[.,;:!?%)\]}”’']+\"?|n['’]t|['’](s|m|d|re|ve|ll)", re.IGNORECASE)
_CLITICS = {"s", "t", "m", "d", "re", "ve", "ll"}


class Token(NamedTuple):
    """A token's place in the rejoined text, and its sentence as the corpus numbers them."""

    start: int
    end: int
    sentence: int


class Markable(NamedTuple):
    """A mention, or with no tokens the instance that mentions refer to."""

    tag: str  # ACTION_OCCURRENCE, HUMAN_PART_PER...
    token_ids: tuple[int, ...]  # In text order, and not always adjacent.
    instance_id: str | None


class Relation(NamedTuple):
    """Mentions that corefer. Across documents, `note` is the ID of their instance."""

    tag: str  # CROSS_DOC_COREF or INTRA_DOC_COREF.
    source_ids: tuple[int, ...]
    target_id: int | None
    note: str | None


@dataclass(slots=True, kw_only=True)
class EcbDocument:
    """One file of the corpus. The URL that opens an `ecbplus` file has no tokens or mentions."""

    name: str  # "1_10ecbplus"
    record: Record  # Text only, one sentence a line.
    tokens: dict[int, Token]
    sentences: dict[int, tuple[int, int]]
    markables: dict[int, Markable]
    relations: list[Relation]

    @property
    def topic(self) -> int:
        return int(self.name.partition("_")[0])


def read_ecb(path: Path, *, topics: Sequence[int] | None = None) -> Iterator[EcbDocument]:
    """Read ECB+.zip or its unpacked folder, in the order of the files' names."""

    def wanted(name: str) -> bool:
        match = _FILE_NAME.fullmatch(Path(name).name)
        return match is not None and (topics is None or int(match[1]) in topics)

    if path.is_dir():
        for file in sorted(filter(wanted, map(str, path.rglob("*.xml")))):
            yield parse_ecb(parse_xml(Path(file).read_bytes()), file)
        return
    with ZipFile(path) as archive:
        for name in sorted(filter(wanted, archive.namelist())):
            yield parse_ecb(parse_xml(archive.read(name)), f"{path}/{name}")


def parse_ecb(root: etree._Element, origin: str) -> EcbDocument:
    """Rejoin a file's tokens into text, and read its annotations."""
    try:
        return _parse(root, origin)
    except (KeyError, ValueError) as error:
        raise InputError(f"is not valid ECB+ XML: bad or missing attribute {error}") from error


def _parse(root: etree._Element, origin: str) -> EcbDocument:
    name = root.attrib["doc_name"].removesuffix(".xml")
    is_plus = name.endswith("plus")
    url, lines, position = None, [], 0
    tokens: dict[int, Token] = {}
    sentences: dict[int, tuple[int, int]] = {}
    for number, group in groupby(root.iterfind("token"), lambda t: int(t.attrib["sentence"])):
        elements = [element for element in group if (element.text or "").strip()]
        words = [element.text.strip() for element in elements]
        if not words:
            continue
        if is_plus and number == 0 and words[0].lower().startswith(("http", "www")):
            url = "".join(words)
            continue
        line = ""
        for element, word, space in zip(elements, words, _spaces(words, is_plus), strict=True):
            start = position + len(line) + space
            line += " " * space + _SPELLINGS.get(word, word)
            tokens[int(element.attrib["t_id"])] = Token(start, position + len(line), number)
        sentences[number] = (position, position + len(line))
        lines.append(line)
        position += len(line) + 1
    return EcbDocument(
        name=name,
        record=make_record(origin, "\n".join(lines), external_id=name, url=url),
        tokens=tokens,
        sentences=sentences,
        markables=dict(_markables(root, tokens)),
        relations=[_relation(element) for element in root.iterfind("Relations/*")],
    )


def _markables(root: etree._Element, tokens: dict[int, Token]) -> Iterator[tuple[int, Markable]]:
    for element in root.iterfind("Markables/*"):
        anchors = sorted(int(anchor.attrib["t_id"]) for anchor in element.iterfind("token_anchor"))
        kept = tuple(anchor for anchor in anchors if anchor in tokens)
        if kept or not anchors:
            markable = Markable(element.tag, kept, element.get("instance_id") or None)
            yield int(element.attrib["m_id"]), markable


def _relation(element: etree._Element) -> Relation:
    sources = tuple(int(source.attrib["m_id"]) for source in element.iterfind("source"))
    target = element.find("target")
    target_id = None if target is None else int(target.attrib["m_id"])
    return Relation(element.tag, sources, target_id, element.get("note"))


def _spaces(words: list[str], split_finely: bool) -> list[bool]:
    """Whether a space goes before each token. `ecbplus` files split at every punctuation mark."""
    spaces = [True] * (len(words) + 1)
    spaces[0] = False
    quoting = False
    padded = ["", *words, ""]
    for index, (before, word, after) in enumerate(zip(padded, words, padded[2:], strict=False)):
        if split_finely and _is_inside_word(before, word, after):
            spaces[index] = spaces[index + 1] = False
        elif word == '"':
            closes = quoting or not after or (before in (",", ".", "?", "!") and after.islower())
            spaces[index if closes else index + 1] = False
            quoting = not closes
        elif word in _OPENING:
            spaces[index + 1] = False
        elif _CLOSING.fullmatch(word):
            spaces[index] = False
        if word != '"' and word.count('"') % 2:
            quoting = word.startswith('"')
    return spaces[:-1]


def _is_inside_word(before: str, mark: str, after: str) -> bool:
    """As in 90-day, 5.9, 2,000, 4:59, U.S., a.m., O'Brien and Lohan's."""
    if not (before[-1:].isalnum() and after[:1].isalnum()):
        return False
    digits = before[-1].isdigit() and after[0].isdigit()
    match mark:
        case "-":
            return not (before.isupper() and len(before) > 3 and after.istitle())  # A dateline.
        case "/" | "_":
            return True
        case ":":
            return digits
        case ",":
            return digits and len(after) == 3 and len(before.lstrip("$£€")) <= 3
        case ".":
            return digits or len(before) == len(after) == 1 or after in ("com", "org", "net")
        case "’" | "'":
            return after.lower() in _CLITICS or before in ("O", "D", "o", "d")
    return False
