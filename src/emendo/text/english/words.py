"""The closed word classes of English."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the")
DETERMINERS = ARTICLES | _words(
    "this that these those my your his her its our their some any no every each "
    "another either neither all both"
)
PREPOSITIONS = _words(
    """aboard about above across after against along alongside amid among amongst around as at because before
    behind below beneath beside besides between beyond by despite down during except for from if in inside
    into like near of off on onto out outside over past per since than though although through throughout till
    to toward towards under unless unlike until up upon via whereas whether while whilst with within
    without"""
)
SUBJECTS = _words("i you he she it we they who which that there everyone everybody someone somebody nobody")
PRONOUNS = SUBJECTS | _words(
    """me him her us them mine yours hers ours theirs myself yourself himself herself itself ourselves
    yourselves themselves oneself whom whose what anyone anybody anything something nothing everything this"""
)
CONJUNCTIONS = _words("and or but nor so yet")
MODALS = _words("will would shall should can could may might must")
BE = _words("be am is are was were been being")
HAVE = _words("have has had having")
DO = _words("do does did")
AUXILIARIES = MODALS | BE | HAVE | DO
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | PRONOUNS | CONJUNCTIONS | AUXILIARIES

FREQUENCY_ADVERBS = _words("always usually often sometimes never also really")
NEGATIONS = _words("not no never none nothing nobody nowhere neither nor cannot without")
# "One" is left out: it is as often an article or a pronoun.
NUMBERS = _words(
    """zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
    billion trillion"""
)
QUANTIFIERS = _words("many much few several more most other various different lot lots one") | NUMBERS

# Not those that are also everyday words, such as "no" and "sat".
ABBREVIATIONS = _words(
    """abbr adj adv al approx appt apt assn assoc asst avg ave blvd ca cf ch chap corp dept div dr ed eds eg
    eq eqs esp est etc excl ext fig figs ft gov govt hr hrs ibid ie inc incl info intl jr lb lbs ltd
    max mfg min mins misc mo mr mrs ms mt natl nos oz para pkg pp prof pt qt qty rd ref refs resp sec
    secs sect sp spp sq sr st tbsp tel temp tsp univ viz vol vols vs wk wks yd yr yrs jan feb apr aug
    sep sept oct nov dec mon tue tues thu thur thurs fri"""
)
