"""Which names many things bear, and the words that tell their bearers apart."""

import re

from jcoref.analysis.syntax import word_set
from jcoref.resolve.names.spelling import Words, name_words
from jcoref.resolve.names.vocabulary import JOINING_WORDS, REGIONS, USUAL_NAMES

COMMON_SURNAMES = word_set("""
    adams ahmed ali allen alvarez anderson bailey baker bell bennett brooks brown butler campbell
    carter castillo chavez chen choi clark cohen collins cook cooper cox cruz davies davis diaz
    edwards evans fisher flores foster garcia gomez gonzalez gray green gutierrez hall harris hassan
    hernandez hill howard huang hughes hussain ibrahim jackson james jenkins johnson jones kelly
    khan kim king kumar lee lewis li lin liu long lopez martin martinez miller mitchell mohammed
    moore morales morgan morris muller murphy myers nelson nguyen obrien ortiz park parker patel
    perez perry peterson phillips powell price ramirez ramos reed reyes richardson rivera roberts
    robinson rodriguez rogers ross ruiz russell ryan sanchez santos schmidt scott shah sharma silva
    singh smith stewart sullivan taylor thomas thompson torres turner walker wang ward watson white
    williams wilson wood wright wu yang young zhang
""")

# A name made of these words alone says what a thing is, not which: "the Supreme Court".
_GENERIC_WORDS = word_set("""
    academy administration affairs agency agriculture air airport appeals appropriations armed army
    assembly association attorney attorneys authority bank board border branch budget building
    bureau cabinet capitol center central centre chamber child children childrens church circuit
    city civil club coalition coast college commerce commission committee common commons community
    company congress conservative constitutional corps corrections council county court criminal
    crown customs daily defence defense democratic department development district division east
    eastern economic education election elections electoral emergency energy environment
    environmental ethics executive express family federal finance financial fire first force forces
    foreign foundation gazette general government green group guard hall health herald high highway
    home homeland hospital house housing human independent institute intelligence interior
    international island journal judicial judiciary justice labor labour league legislative
    legislature liberal local main management marine marines medical memorial metro metropolitan
    middle military ministry mountain municipal museum national navy news north northeast northern
    northwest observer office old opposition oversight park parliament party patrol peoples police
    post press prison progressive prosecutors protection public radio regional relations
    representatives republic republican reserve revenue rights river royal safety school schools
    secret security senate service services sheriff sheriffs social socialist society south
    southeast southern southwest special staff standard star state states street sun superior
    supreme team television times town trade transport transportation treasury tribunal tribune
    union united university valley veterans war west western workers world
""")

# Places of which the news knows several.
_SHARED_PLACES = word_set("""
    albany alexandria arlington athens augusta aurora birmingham bloomington burlington cambridge
    charleston clinton columbia columbus concord congo dover durham fairfield fayetteville florence
    franklin georgetown georgia glendale greenville hamilton jackson kingston lafayette lancaster
    lexington lincoln madison manchester newcastle newport perth plymouth portland portsmouth
    richmond rochester salem springfield tripoli victoria washington wilmington windsor
""")

_AFTER_COMMA = re.compile(r" ?, ([A-Z][\w.]*(?: [A-Z][\w.]*)?)")

_CALLINGS = {
    "politics": """
        alderman ambassador chancellor congressman congresswoman councillor councilman councilwoman
        democrat diplomat gov governor lawmaker legislator mayor minister mp politician premier rep
        republican sen senator
    """,
    "law": "attorney barrister counsel judge justice lawyer magistrate prosecutor solicitor",
    "business": "banker businessman businesswoman ceo entrepreneur executive investor",
    "media": "anchor blogger columnist correspondent editor journalist photographer reporter",
    "military": "adm admiral col colonel gen marine sailor soldier",
    "science": "economist historian lecturer physicist prof professor researcher scientist",
    "police": "constable cop detective policeman policewoman sheriff trooper",
    "medicine": "dentist doctor nurse paramedic physician surgeon",
    "religion": "archbishop bishop cardinal imam pastor preacher priest rabbi rev reverend",
    "sport": """
        athlete batsman bowler boxer catcher coach cornerback cricketer cyclist footballer
        goalkeeper golfer jockey linebacker midfielder outfielder pitcher player quarterback
        shortstop sprinter striker swimmer winger wrestler
    """,
    "arts": """
        actor actress artist comedian composer dancer drummer filmmaker guitarist musician novelist
        painter pianist poet rapper sculptor singer songwriter
    """,
    "trade": """
        baker barber builder butcher carpenter cashier chef electrician farmer firefighter fisherman
        mechanic miner plumber shopkeeper teacher trucker waiter waitress welder
    """,
}
CALLINGS = {word: calling for calling, words in _CALLINGS.items() for word in words.split()}

# One career often passes through several of these, so they do not tell two people apart.
PUBLIC_LIFE = word_set("politics law business media military science")


def is_generic(name: Words) -> bool:
    """Whether any town or country may have a body of this name."""
    if name in USUAL_NAMES:
        return False
    return all(word in _GENERIC_WORDS or word in JOINING_WORDS for word in name) or (
        len(name) == 1 and (name[0] in COMMON_SURNAMES or len(name[0]) < 2)
    )


def is_shared_place(name: Words) -> bool:
    return " ".join(name) in _SHARED_PLACES or name[-1] in ("county", "township")


def region_after(name: Words, following: str) -> Words | None:
    """The state or province that the text puts after a town: Oregon for "Portland, Ore."."""
    match = _AFTER_COMMA.match(following)
    if not match or name in REGIONS or name in USUAL_NAMES:
        return None  # "Ohio, Michigan and Iowa" is a list.
    words = name_words(match[1])
    return REGIONS.get(words) or REGIONS.get(words[:1])
