import pytest

from tests.archive import column, document, load

# Text that would act if a page, a terminal or a spreadsheet took it for anything but text.
AWKWARD = {
    "id": "awkward",
    "title": '=HYPERLINK("x") <img src=x onerror="document.title=1"> Zoë Quillfeather wins',
    "source": "<b>Gazette</b>\x1b[2J\u202e",
    "url": "javascript:document.title=1",
    "published": "2026-04-01T09:00:00Z",
    "text": "😀 Zoë Quillfeather won the \x1b]0;x\x07 marathon <script>document.title=1</script> "
    "in Tarnbridge on Tuesday. Quillfeather thanked the crowd after she won the race.",
}


@pytest.fixture(scope="session")
def news(new_database, resolved_sample):
    """The sample news in run 1, and the awkward article in run 2. Leave it as it is."""
    with new_database(template=resolved_sample) as database:
        load(database, [AWKWARD])
        yield database


@pytest.fixture
def own_news(new_database, news):
    """A copy that a test may change."""
    with new_database(template=news) as database:
        yield database


@pytest.fixture(scope="session")
def ids(news):
    """The arrest that several sources report, its story, the man, and the awkward article."""

    def top(query):
        return column(news, f"{query} ORDER BY mention_count DESC")[0]

    arrest = top("SELECT event_id FROM event_chains WHERE action = 'arrest'")
    awkward = document(news, "awkward")
    return {
        "arrest": arrest,
        "story": top(f"SELECT story_id FROM event_chains WHERE event_id = {arrest}"),
        "vessary": top("SELECT entity_id FROM entities WHERE label = 'Conrad Vessary'"),
        "awkward": awkward,
        "winner": top("SELECT entity_id FROM search_entities('zoe quillfeather')"),
    }
