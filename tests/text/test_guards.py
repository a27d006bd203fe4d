"""Each case is a proposal, written as `before [old>new] after`, that a model is quite sure of."""

import re

import pytest

import emendo
from emendo.runtime.description import EMBEDDED, load_description, load_tokenizer
from emendo.runtime.engine import Hypothesis
from emendo.text.view import STAND_IN


class Parrot:
    description, tokenizer = load_description(EMBEDDED), load_tokenizer(EMBEDDED)

    def __init__(self, says):
        self.tokens = self.tokenizer.encode(" ".join(says.split())).ids

    def generate(self, sources):
        return [Hypothesis(self.tokens, [0.0] * len(self.tokens)) for _ in sources]


def sides(marked):
    return (re.sub(r"\[([^>]*)>([^\]]*)\]", side, marked) for side in (r"\1", r"\2"))


def corrected(source, target, format="text"):
    return emendo.Corrector(Parrot(target)).correct(source, format).text


@pytest.mark.parametrize(
    "marked",
    [
        "I do [not >]agree with that.",
        "She came [fith>faith] in the race.",
        "The loss was [xnsubstantially>nsubstant] small.",
        "It is [unfun>fun] to say.",
        "Nobody came, so we [didn't stay>stayed].",
        "We [can>can't] come on Monday.",
        "It took [three>two] days to get there.",
        "It cost [15>50] pounds last year.",
        "I met [Marek>Mark] at the station.",
        "[Coffey>Coffee] is my best friend.",
        "[Desiree>Desire], please call me.",
        "[Thandiwe have>Tom and I have] two brothers.",
        "We flew to [taipei>Taiwan] in May.",
        "We wrote to Dr. [wyatt>Watt] in May.",
        "He is [not>parent] here.",
        "It is [oftentimes>sometimes] too late.",
        "We watch [T.V.>TV.V.] at night.",
        "It is safer[>)] by train.",
        "We met at school[,>.] saving our money.",
        "It takes a torch[.>. ]Tensor as its input.",
        "It is all in torch[.multiprocessing>. Multiprocessing] now.",
        "It takes a [MultipleOf>Multiple of] as its input.",
        "To start it, run this:[:>]",
        "The code is at example.com[>.]",
        "We call example.com[> ](a, b) first.",
        "We flew to [Austria>Australia] in May.",
        "The [sphygmomanometer>machine] was broken.",
        "The artery was [occluded>occupied] for a week.",
        "The birds [preened>prepared] themselves.",
        "The farmer sold an [ox >]at the market.",
        "The [pretreatment>treatment] lasted a week.",
        "The sky had a strange [colour>color] that day.",
        "We [realized>realised] it too late.",
        "We must [economise>economies] on fuel.",
        "It was a bold [manoeuvre>maneuver] by the pilot.",
        "Fish is the cook's [specialty>speciality].",
        "It comes in many [color>colours].",
        "Last year we [realise>realized] our dream.",
        "They [travelled>traveled] all night.",
        "We meet in the town [center>centre] today.",
        "It was a [good>goodish-blorp] day for us.",
        "She works for [NATO>Nato] these days.",
        "We went to the shop[> and the shop and the shop and the shop] today.",
        "Stir in one tbsp. [sugar>Sugar] and wait.",
        "It takes ten mins[.>] by bus.",
        "I like [>like ]apples a lot.",
        "[The weather is fine today>Subscribe to our channel for more].",
        "It was late[, and all of us wanted to go home>].",
        "List the [name>names](s) of the guests.",
        "We should (re)[write>wrote] the letter.",
        "It covers [micro>macro]- and macroeconomics.",
        "The old blun- [derbuss>derbies] was loaded.",
        "We [couldn>could]?t see the sign.",
        "The cake was [sooo>soon] good.",
        'The word "[recieve>receive]" has a slip in it.',
        "The sign says that they [was>were] (sic) closed.",
        "He had a «small accident[»>] there.",
        "He had a 'small accident['>] there.",
    ],
)
def test_harm_is_refused(marked):
    source, target = sides(marked)
    assert corrected(source, target) == source


@pytest.mark.parametrize(
    "marked",
    [
        "She [dont>doesn't] agree with that.",
        "She [nevr>never] agrees with that.",
        "She [couldnt>can't] come.",
        "Both [parent>parents] and all the [applicant>applicants] came.",
        "It is a [significantly>significant] step.",
        "She lost some [wight>weight].",
        "We met at noon[.>. ]Peter was late.",
        "I have [fourty>forty] books at home.",
        "We speak [english>English] in 3 [lesson>lessons].",
        "I study [Englsh>English] at school.",
        "It was a [surprize>surprise] for me.",
        "The [goverment>government] has two [sphygmomanometer>sphygmomanometers].",
        "We flew to [taipei>Taipei] (in May[>)].",
        "We visited [>the ]Netherlands in 2019[>,] and liked it.",
        "[Finaly>Finally], we went home.",
        "[Tecnology>Technology] is all around us.",
        "[Thionk>Think] about your family.",
        "It is [unpossible>impossible] to say.",
        "I didn't [saw nothing>see anything].",
        "Nobody [doesn't know>knows] the answer.",
        "We [couldn?t>couldn't] see the sign.",
        "The cake was [goood>good].",
        'My "[coleagues>colleagues]" were late.',
        "The [boys>boys'] room is 'out of bounds'.",
        "The guest(s) will [came>come] at noon.",
    ],
)
def test_corrections_pass(marked):
    source, target = sides(marked)
    assert corrected(source, target) == target


@pytest.mark.parametrize(("name", "format"), [("`m`", "markdown"), ("$k$", "latex"), ("notes.txt", "text")])
@pytest.mark.parametrize(
    "marked",
    [
        "It is set [in>on] {} now.",
        "Read [the >]{} first.",
        "Call [>the ]{} first.",
        "Take [an>a] {} there.",
        "Take [a>an] {} there.",
    ],
)
def test_code_or_a_file_is_not_taken_for_a_website(marked, name, format):
    source, target = sides(marked)
    assert corrected(source.format(name), target.format(STAND_IN), format) == source.format(name)


def test_maths_that_is_joined_to_a_word_keeps_its_article():
    source = "Take a $k$-fold split."
    assert corrected(source, f"Take an {STAND_IN}-fold split.", "latex") == source


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("We discussed about\nthe plan.", "We discussed the plan.", "We discussed\nthe plan."),
        ("We discussed\r\n  about the plan.", "We discussed the plan.", "We discussed\r\n  the plan."),
        ("It is an every\nday thing.", "It is an everyday thing.", "It is an\neveryday thing."),
        ("I go\noften there.", "I often go there.", "I often\ngo there."),
        ("THEY IS VERY LATE.", "THEY are VERY LATE.", "THEY ARE VERY LATE."),
        ("He said, stop” to me.", 'He said, "stop" to me.', "He said, “stop” to me."),
        ("- buy some milk", "Buy some milk.", "- buy some milk"),
        ("b) buy some milk", "b) Buy some milk.", "b) buy some milk"),
        ("- stdout", "stout", "- stdout"),
        ("- Instalation", "Installation", "- Installation"),
        ("- go to english class", "Go to English class.", "- go to English class"),
        ("2. We love our Dog.", "We love our dog.", "2. We love our dog."),
        ("I need infor-\nmations.", "I need information.", "I need infor-\nmation."),
        ("I have recie-\nved it.", "I have received it.", "I have recei-\nved it."),
        ("We can walk-\ning there.", "We can walk there.", "We can walk-\ning there."),
        ("It is a long-\nterm plan.", "It is a long term plan.", "It is a long-\nterm plan."),
        ("> We went to\n> shop.", "We went to the shop.", "> We went to\n> the shop."),
        ("> and so we left", "And so we left.", "> and so we left"),
        ("It is _realy_ good.", "It is really good.", "It is _really_ good."),
    ],
)
def test_edits_fit_the_writers_layout(source, target, expected):
    assert corrected(source, target) == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("My sisters car is red .", "My sister's car is red.", "My sister 's car is red ."),
        ("It is a well known song .", "It is a well-known song.", "It is a well-known song ."),
        ("A well known e - book .", "A well-known e-book.", "A well - known e - book ."),
        ("I ca n't came .", "I couldn't come.", "I could n't come ."),
        ("The\tlife is good .", "Life is good.", "The\tlife is good ."),
        ("We is gon na go .", "We are gonna go.", "We are gon na go ."),
        ("Yes I can not", "Yes, I cannot.", "Yes , I can not ."),
        ("The life is good , too .", "Life is good too.", "Life is good too ."),
    ],
)
def test_edits_to_tokens_are_tokens(source, target, expected):
    assert corrected(source, target, "tokenized") == expected
