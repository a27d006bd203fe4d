"""The closed word classes of English."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | word_set(
    "this that these those my your his her its our their some any no every each "
    "another either neither all both"
)
PREPOSITIONS = word_set(
    """aboard about above across after against along alongside amid among amongst around as at because before
    behind below beneath beside besides between beyond by despite down during except for from if in inside
    into like near of off on onto out outside over past per since than though although through throughout till
    to toward towards under unless unlike until up upon via whereas whether while whilst with within
    without"""
)
SUBJECTS = word_set("i you he she it we they who which that there everyone everybody someone somebody nobody")
PRONOUNS = SUBJECTS | word_set(
    """me him her us them mine yours hers ours theirs myself yourself himself herself itself ourselves
    yourselves themselves oneself whom whose what anyone anybody anything something nothing everything this"""
)
CONJUNCTIONS = word_set("and or but nor so yet")
MODALS = word_set("will would shall should can could may might must")
BE = word_set("be am is are was were been being")
HAVE = word_set("have has had having")
DO = word_set("do does did")
AUXILIARIES = MODALS | BE | HAVE | DO
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | PRONOUNS | CONJUNCTIONS | AUXILIARIES

# What a sentence often starts with.
OPENERS = (FUNCTION_WORDS - {"any"}) | word_set(
    """however also then now first second finally last next moreover furthermore therefore thus nowadays
    instead sometimes today many most one people how why when where please maybe actually perhaps anyway
    overall indeed later often hello okay sorry thanks yes"""
)
FREQUENCY_ADVERBS = word_set("always usually often sometimes never also really")
DEGREE_WORDS = word_set("very much more most less")
NEGATIONS = word_set("not no never none nothing nobody nowhere neither nor cannot without")
# "One" is left out: it is as often an article or a pronoun.
NUMBERS = word_set(
    """zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
    billion trillion"""
)
ORDINALS = word_set("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")
QUANTIFIERS = word_set("many much few several more most other various different lot lots one") | NUMBERS
# These begin words, and stand alone only before a hyphen.
PREFIXES = word_set("pre non un im dis re de anti sub inter intra multi co semi mis")

# Run together, these pass for compounds, or are so often written that the lexicon has them.
SET_FORMS = """
a lot, after all, as well, at least, each other, even though, every time, in case, in fact, in front,
in order, in spite, no longer, no one, of course, thank you, up to, aren't, couldn't, didn't, doesn't, don't,
hadn't, hasn't, haven't, isn't, mustn't, needn't, shouldn't, wasn't, weren't, wouldn't, could've, should've,
would've, he's, she's, that's, there's, here's, what's, where's, who's, it'll, they'd, they'll, they're,
they've, we've, you'd, you'll, you're, you've
"""
PARTED = {form.replace(" ", "").replace("'", ""): form for form in map(str.strip, SET_FORMS.split(","))}

# Not those that are also everyday words, such as "no" and "sat".
ABBREVIATIONS = word_set(
    """abbr adj adv al approx appt apt assn assoc asst avg ave blvd ca cf ch chap corp dept div dr ed eds eg
    eq eqs esp est etc excl ext fig figs ft gov govt hr hrs ibid ie inc incl info intl jr lb lbs ltd
    max mfg min mins misc mo mr mrs ms mt natl nos oz para pkg pp prof pt qt qty rd ref refs resp sec
    secs sect sp spp sq sr st tbsp tel temp tsp univ viz vol vols vs wk wks yd yr yrs jan feb apr aug
    sep sept oct nov dec mon tue tues thu thur thurs fri"""
)
