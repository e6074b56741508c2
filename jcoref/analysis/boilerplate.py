"""Text that belongs to the page around an article, not to the article."""

import re
from collections.abc import Iterator

LONGEST = 400

# What the whole line may be.
FURNITURE = re.compile(
    r"""
    \W*+(?:
        advertisements? | ad | sponsored(?:\ content)? | skip\ (?:ad|advertisement|to\ .*)
      | (?:story|article|content)\ continue[sd].* | continue\ reading.* | loading | comments?
      | (?:read|see|learn|show)\ (?:more|less|next|also) | (?:hide|toggle|show|close)\ caption
      | (?:(?:share|tweet|e-?mail|print|facebook|twitter|linkedin|whatsapp|pinterest|reddit|close
             |comment|connect|more)\W*+)+
      | (?:https?://|www\.)\S+ | [^\s@]*@\S+ | (?:slideshow|gallery)\W+\d+\ \w+ |
    )\W*
    | \([^()]*(?:photo|illustration|image|screenshot|[^\W\d]/[^\W\d])[^()]*\)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# How it may start.
PROMPT = re.compile(
    r"""
    \W*+(?:
        (?:please\ )?(?:(?:click|tap)\ (?:here|to|for|on) | subscribe | sign\ up)\b
      | (?:read\ or\ )?share\ (?:this|on|via|with)\b
      | follow\ (?:us\b|me\b|@|.{1,50}\ on\ (?:twitter|facebook))
      | like\ us\ on | download\ (?:our|the)\ .*app | (?:get|join)\ (?:our|the)\ .*newsletter
      | (?:read|see|watch|listen)(?:\ (?:more|also|next))?\ ?: | (?:related|more|also\ read)\ ?:
      | (?:file\ )?(?:photo(?:graph)?|image|picture|video|illustration)s?
        \ ?(?::|(?:by|credit|copyright|courtesy)\W+(?:of\ )?(?!the\b)(?-i:[A-Z]))
      | (?:credit|copyright|contributing)\ ?(?::|©|\(c\)|\d{4})
      | (?:additional\ )?(?:reporting|writing|editing)\ by\ (?!the\b)(?-i:[A-Z])
      | enlarge\ (?:this\ )?image | (?:write\ to|contact|email)\ .*\S@\S
      | this\ (?:story|article|column|post)\ (?:has\ been|was|will\ be|is\ more|first|originally)
      | (?:the\ )?(?:views|opinions)\ expressed | send\ (?:letters|a\ tip)\ to
      | visit\ .{1,40}\ homepage | (?:full|complete)\ coverage\ ?: | link\ copied
    )
    | \W*©
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What it may hold anywhere, in lower case, unless it quotes someone.
NOTICES = (
    "all rights reserved", "contributed to this report", "contributed to this story",
    "contributed to this article", "your inbox", "your browser", "getty images", "/ap photo",
    "we use cookies", "enable javascript", "may not be published", "our newsletter",
    "by signing up you", "sign up here", "click here", "if you enjoyed this",
    "sign up to receive", "thank you for signing up", "is available without charge",
)  # fmt: skip
# A gallery, a player or an old photograph's caption, at any length.
MEDIA = re.compile(r"\A(?:FILE(?: PHOTO)? ?[-–—:]|JUST WATCHED |LISTEN TO ARTICLE)|Hide Caption \d")
# What may stand before a paragraph's first sentence: a dateline, or a label.
LEAD_IN = re.compile(
    r"""
      (?:[A-Z][\w.'’-]{0,20},?\ ){0,4}\([A-Z][\w\ .]{1,25}\)
      \ ?(?:[-–—]{1,2}\ ?|(?<=NN\)\ ))(?=\W?[A-Z])
    | [A-Z]{2}[A-Z\ .'’]{2,25}(?:,\ [A-Z][\w.\ ]{1,20})?\ (?:[–—]|--?)\ (?=\W?[A-Z])
    | (?:OPINION|ANALYSIS|BREAKING|EXCLUSIVE|UPDATED?|WATCH|VIDEO):\ | CLOSE\ (?=[A-Z][a-z])
    """,
    re.VERBOSE,
)
# What a sentence reads better without: a credit, a tweet's signature, a link, a party's letter.
INSET = re.compile(
    r"""
      \([A-Z][\w.'’\ -]{1,40}/\ ?[A-Z][\w\ /-]{1,40}\)
    | —\ [^()—]{1,60}\(@\w{1,20}\)\ [A-Z][a-z]{2,8}\ \d\d?,\ \d{4}
    | (?:https?://|pic\.twitter\.com/)\S{1,300}
    | \([RDI](?:[-–,]\ ?|\.,\ )[A-Z][\w.\ ]{1,15}\) | \([RD]\)
    | ,\ [RDI][-–][A-Z][A-Za-z.]{0,14}[A-Za-z](?:\ [A-Z][a-z]{2,9}(?=[,.]))?
      (?:\.?,(?!\ (?:an?|the|one|who|whose)\ )|\.(?=,))?
    """,
    re.VERBOSE,
)
# A pop-up card that was flattened into the sentence: the name again, headlines, and a link.
# "Jane Doe Jane Ann DoeSenate passes bill Doe to retire MORE said..."
CARD = re.compile(
    r"(?<![\w'’-])([A-Z][\w'’-]{1,30})(?:\ [JS]r\.)?(?P<card>\ (?:[A-Z(][\w.()'’-]{0,30}\ ){1,5}"
    r"\1(?:\ [JS]r\.)?[^\sa-z].{0,600}?\ MORE)\b"
)


def is_boilerplate(line: str, *, among_lower_case: bool) -> bool:
    """In a text that has lower case, a line in capitals is a link or a heading."""
    if MEDIA.search(line):
        return True
    if len(line) > LONGEST or line[0] in '"“':
        return False
    if among_lower_case and line.isupper() and line[-1] not in '.!"”':
        return True
    if PROMPT.match(line) or FURNITURE.fullmatch(line):
        return True
    lower = line.lower()
    return '"' not in line and "“" not in line and any(notice in lower for notice in NOTICES)


def without_insets(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The parts of a passage that belong to its sentences."""
    if lead_in := LEAD_IN.match(text, start, end):
        start = lead_in.end()
    for first, last in _without_cards(text, start, end):
        for inset in INSET.finditer(text, first, last):
            yield first, inset.start()
            first = inset.end()
        yield first, last


def _without_cards(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    if text.find(" MORE", start, end) >= 0:
        for match in CARD.finditer(text, start, end):
            yield start, match.start("card")
            start = match.end()
    yield start, end
