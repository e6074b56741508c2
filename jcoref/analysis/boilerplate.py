"""Lines that belong to the page around an article, not to the article."""

import re

LONGEST = 300

# What the whole line may be.
FURNITURE = re.compile(
    r"""
    \W*+(?:
        advertisements? | ad | sponsored(?:\ content)? | skip\ (?:ad|advertisement|to\ .*)
      | (?:story|article|content)\ continue[sd].* | continue\ reading.* | loading | comments?
      | (?:read|see|learn|show)\ (?:more|less|next|also) | (?:hide|toggle|show|close)\ caption
      | (?:(?:share|tweet|e-?mail|print|facebook|twitter|linkedin|whatsapp|pinterest|reddit|close
             |comment|connect|more)\W*+)+
      | (?:https?://|www\.)\S+ | \S+@\S+
    )\W*
    """,
    re.IGNORECASE | re.VERBOSE,
)
# How it may start.
PROMPT = re.compile(
    r"""
    \W*+(?:
        (?:please\ )?(?:click|tap)\ (?:here|to|for|on) | (?:please\ )?(?:subscribe|sign\ up)\b
      | share\ (?:this|on|via|with)\b | follow\ (?:us|me|@|.{1,50}\ on\ (?:twitter|facebook))
      | like\ us\ on | download\ (?:our|the)\ .*app | (?:get|join)\ (?:our|the)\ .*newsletter
      | (?:read|see|watch|listen)(?:\ (?:more|also|next))?\ ?: | (?:related|more|also\ read)\ ?:
      | (?:file\ )?(?:photo(?:graph)?|image|picture|video|illustration)s?
        \ ?(?::|(?:by|credit|copyright|courtesy|source)\b)
      | (?:credit|copyright|contributing)\ ?(?::|©|\(c\)|\d{4})
      | (?:additional\ )?(?:reporting|writing|editing)\ by\b
      | enlarge\ (?:this\ )?image | (?:write\ to|contact|email)\ .*\S@\S
    )
    | \W*©
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What it may hold anywhere, in lower case.
NOTICES = (
    "all rights reserved", "contributed to this", "your inbox", "your browser", "getty images",
    "we use cookies", "enable javascript", "may not be published", "our newsletter", "ap photo",
)  # fmt: skip


def is_boilerplate(line: str) -> bool:
    if len(line) > LONGEST:
        return False
    lower = line.lower()
    return bool(
        PROMPT.match(line)
        or any(notice in lower for notice in NOTICES)
        or FURNITURE.fullmatch(line)
    )
