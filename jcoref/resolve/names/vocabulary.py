"""What jcoref knows about English names. Every entry is spelled as `name_words` gives it."""

from jcoref.analysis.syntax import word_set


def word_groups(lines: str) -> list[list[str]]:
    return [[part.strip() for part in line.split(",")] for line in lines.strip().splitlines()]


COURTESY_GENDERS = {
    **dict.fromkeys(word_set("mr mister sir lord"), "male"),
    **dict.fromkeys(word_set("mrs ms miss dame lady madam"), "female"),
}

# Words that a tagger may leave at the front of a person's name.
TITLES = frozenset(COURTESY_GENDERS) | word_set("""
    adm ambassador atty capt captain chairman chairwoman chancellor chief cmdr coach col congressman
    congresswoman cpl det detective dr gen general gov governor judge lt maj mayor minister officer
    pfc premier pres president prime prof professor pvt rep representative rev secretary sen senator
    sgt sheriff speaker spc supt vice
""")

PARTICLES = word_set("bin da de del della der di du el la le st van von")

GENERATIONS = word_set("jr sr ii iii iv")

COMPANY_FORMS = word_set(
    "ag co corp corporation gmbh inc incorporated limited llc llp lp ltd nv plc sa"
)

JOINING_WORDS = word_set("and at de for in of on the to")

# Each line is one first name. A short form that stands for several names is left out.
FIRST_NAMES = {
    form: group[0]
    for group in word_groups("""
        abraham, abe
        andrew, andy
        anthony, tony
        benjamin, ben
        bernard, bernie
        charles, charlie, chuck
        christopher, chris
        daniel, dan, danny
        david, dave
        deborah, debbie
        donald, don
        douglas, doug
        edward, ed, eddie
        elizabeth, liz, betsy
        frederick, fred
        gerald, jerrold, jerry
        gregory, greg
        james, jim, jimmy
        jeffrey, jeff
        jennifer, jen
        jonathan, jon
        joseph, joe
        joshua, josh
        kenneth, ken
        kimberly, kim
        lawrence, larry
        matthew, matt
        michael, mike
        mitchell, mitch
        nicholas, nick
        peter, pete
        philip, phillip, phil
        raymond, ray
        richard, rick, dick
        robert, bob, rob, bobby
        ronald, ron
        stephen, steven, steve
        susan, sue
        thomas, tom, tommy
        timothy, tim
        william, bill, billy
    """)
    for form in group
}

# Each line is one place or body, which has these names wherever it is reported.
USUAL_NAMES = {
    tuple(form.split()): tuple(group[0].split())
    for group in word_groups("""
        united states, us, usa, united states of america, america
        united kingdom, uk, britain, great britain
        european union, eu
        united nations, un
        united arab emirates, uae
        soviet union, ussr
        china, peoples republic of china
        north korea, dprk
        russia, russian federation
        netherlands, holland
        los angeles, la
        new york city, nyc
        washington dc, dc, district of columbia
        white house
        republican party, gop
        associated press, ap
        new york times, nyt
        islamic state, isis, isil
        american civil liberties union, aclu
        british broadcasting, bbc
        central intelligence agency, cia
        centers for disease control and prevention, centers for disease control, cdc
        democratic national committee, dnc
        drug enforcement administration, dea
        european central bank, ecb
        federal aviation administration, faa
        federal bureau of investigation, fbi
        federal communications commission, fcc
        federal emergency management agency, fema
        federal reserve, fed
        federal trade commission, ftc
        food and drug administration, fda
        immigration and customs enforcement, ice
        internal revenue service, irs
        international atomic energy agency, iaea
        international monetary fund, imf
        international olympic committee, ioc
        national aeronautics and space administration, nasa
        national basketball association, nba
        national football league, nfl
        national rifle association, nra
        national security agency, nsa
        north atlantic treaty organization, north atlantic treaty organisation, nato
        republican national committee, rnc
        world health organization, world health organisation, who
        world trade organization, world trade organisation, wto
    """)
    for form in group
}

# Each line is a state or a province, with its short form.
REGIONS = {
    tuple(form.split()): tuple(group[0].split())
    for group in word_groups("""
        alabama, ala
        alaska
        arizona, ariz
        arkansas, ark
        california, calif
        colorado, colo
        connecticut, conn
        delaware, del
        florida, fla
        georgia, ga
        hawaii
        idaho
        illinois, ill
        indiana, ind
        iowa
        kansas, kan
        kentucky, ky
        louisiana, la
        maine
        maryland, md
        massachusetts, mass
        michigan, mich
        minnesota, minn
        mississippi, miss
        missouri, mo
        montana, mont
        nebraska, neb
        nevada, nev
        new hampshire, nh
        new jersey, nj
        new mexico, nm
        new york, ny
        north carolina, nc
        north dakota, nd
        ohio
        oklahoma, okla
        ontario, ont
        oregon, ore
        pennsylvania, pa
        rhode island, ri
        south carolina, sc
        south dakota, sd
        tennessee, tenn
        texas, tex
        utah
        vermont, vt
        virginia, va
        washington, wash
        west virginia, wva
        wisconsin, wis
        wyoming, wyo
    """)
    for form in group
}
