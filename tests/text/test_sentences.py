import pytest

from emendo.text import formats
from emendo.text.documents import Document
from emendo.text.tokenized import detokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One line\r\nwraps here. Another\nfollows.", ["One line wraps here.", "Another follows."]),
        ("No stop\n \nNext paragraph", ["No stop", "Next paragraph"]),
        (
            "Dear Jo,\nI hope that you and your family are well.",
            ["Dear Jo,", "I hope that you and your family are well."],
        ),
        ("My Holiday\nWe went away.", ["My Holiday", "We went away."]),
        ("On Monday morning we met\nJohn at the station.", ["On Monday morning we met John at the station."]),
        ("Buy these:\n- two eggs\n- some fresh\n  milk", ["Buy these:", "two eggs", "some fresh milk"]),
        ("You must\n\n(i) pay; and\n(ii) leave.\n◦ now", ["You must", "(i) pay; and", "(ii) leave.", "now"]),
        ("It is a germ,\nE. coli, that we study.", ["It is a germ, E. coli, that we study."]),
        ("It is the same in case\n(b) as in the first.", ["It is the same in case (b) as in the first."]),
        ("We won :tada: at 10:30:15 :+1: ;-)", ["We won at 10:30:15"]),
        (
            "Use a_b[0] (or c_d('e')), as at x.org/f_(g).",
            ["Use example.com (or example.com), as at example.com."],
        ),
        ("Call do_it(a, b) now.", ["Call example.com(a, b) now."]),
        ("It is in Files (x86)\\a.exe now.", ["It is in Files example.com now."]),
        (
            "I'M IN PARIS WITH MAREK. KEEP OUT. DOG BITES MAN IN PARK",
            ["I'm in Paris with MAREK.", "KEEP OUT.", "DOG BITES MAN IN PARK"],
        ),
        ("Fill in _____ gap.", ["Fill in _____ gap."]),
        ("Ask the asst. manager. it is approx. 5 km.", ["Ask the asst. manager.", "it is approx. 5 km."]),
        ("It is a torch.Tensor of ones. Use it.", ["It is a torch.Tensor of ones.", "Use it."]),
        ("He turned\n12. Then he left.", ["He turned 12.", "Then he left."]),
        ("It’s “fine” 🎉, he\u00adre.", ['It\'s "fine" , here.']),
        ("See (https://a.example/b_c), or a.txt now.", ["See (example.com), or example.com now."]),
        ("A long-\nterm conver-\r\n  sation, or dia\xad\nlogue.", ["A long-term conversation, or dialogue."]),
        ("Both pre-\nand post-war anti-\nFrench views.", ["Both pre- and post-war anti-French views."]),
        ("A black-\nand-white film.", ["A black-and-white film."]),
        ("Jo wrote:\n> We are\n> late.\n>\n> > Where\n> > now?", ["Jo wrote:", "We are late.", "Where now?"]),
        ("> It was a\nlong\n> day.\nYes.", ["It was a long day.", "Yes."]),
        ("# This is a\n# comment.\n// So is\n// this.", ["This is a comment.", "So is this."]),
        ("It´s _very well_ lit, ﬁne and up‑to‐date.", ["It's very well lit, fine and up-to-date."]),
        ("Set _size, type_.x and __init__ by `m`.", ["Set example.com, example.com and example.com by `m`."]),
    ],
)
def test_what_the_model_reads(text, expected):
    sentences = Document(text, formats.passages(text, "text")).sentences("en")
    assert [sentence.text for sentence in sentences] == expected


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ('" I ca n\'t , " she said .', '"I can\'t," she said.'),
        ("The boys ' well - known team ( ours ) won $ 5 !", "The boys' well-known team (ours) won $5!"),
        ("He left - it was late .", "He left - it was late."),
        ("`` Yes '' , I can not .", '"Yes", I cannot.'),
    ],
)
def test_detokenize(tokens, text):
    assert detokenize(tokens) == text
