import json
from urllib.parse import urlencode

import pytest

from emendo.checking.settings import Settings
from emendo.server import languages

FAULTY = "She go to school every day."
TWO_KINDS = f"{FAULTY} I stayed at home becuase it was cold."
GERMAN = "Ich habe gestern einen langen Brief an meine Mutter geschrieben."


def cut(text, offset, length):
    return text.encode("utf-16-le")[2 * offset : 2 * (offset + length)].decode("utf-16-le")


def applied(text, matches):
    units = text.encode("utf-16-le")
    for match in reversed(matches):
        start, end = 2 * match["offset"], 2 * (match["offset"] + match["length"])
        units = units[:start] + match["replacements"][0]["value"].encode("utf-16-le") + units[end:]
    return units.decode("utf-16-le")


def annotated(*items):
    return json.dumps({"annotation": items})


def test_an_answer_has_what_clients_read(server):
    answer = server.check(f"It is late.\n{FAULTY}", language="en-GB").json()
    (match,) = answer["matches"]
    assert answer["software"]["apiVersion"] == 1
    assert answer["warnings"] == {"incompleteResults": False}
    assert answer["language"]["code"] == answer["language"]["detectedLanguage"]["code"] == "en-GB"
    assert answer["sentenceRanges"] == [[0, 11], [12, 39]]
    assert (match["offset"], match["length"], match["replacements"]) == (16, 2, [{"value": "goes"}])
    assert match["context"] == {"text": f"It is late. {FAULTY}", "offset": 16, "length": 2}
    assert match["sentence"] == FAULTY
    assert (match["rule"]["id"], match["rule"]["category"]["id"]) == ("EMENDO_AGREEMENT", "GRAMMAR")


def test_offsets_count_utf16_units(server, corrector):
    text = f"{'😀' * 50}\r\n\r\n{TWO_KINDS} 🎉 I want to buy new car."
    answer = server.check(text).json()
    assert applied(text, answer["matches"]) == corrector.correct(text).text != text
    for match in answer["matches"]:
        assert cut(**match["context"]) == cut(text, match["offset"], match["length"]) != ""
    assert FAULTY in [cut(text, start, end - start) for start, end in answer["sentenceRanges"]]


def test_a_sentence_checked_in_parts_is_one_range(server):
    text = "We walked and " + "we talked and " * 35 + "we slept."
    assert server.check(text).json()["sentenceRanges"] == [[0, len(text)]]


def test_every_way_of_sending_a_text_gives_the_same_matches(server):
    fields = {"language": "en-US", "text": f"Café & tea.\n\n{FAULTY}"}
    answers = [
        server.get("/v2/check", params=fields),
        server.post("/v2/check", params=fields),
        server.post(
            "/v2/check", data=fields["text"].replace("&", "%26").join(["text=", "&language=en"]).encode()
        ),
        server.check(data=json.dumps({"text": fields["text"], "metaData": {}})),
        server.check(**fields, motherTongue="de", username="a", apiKey="b", disabledRules="WHITESPACE_RULE"),
        # As LTeX sends it.
        server.post(
            "/v2/check",
            data=urlencode(fields),
            headers={"Content-Type": "application/json", "Connection": "Upgrade", "Upgrade": "h2c"},
        ),
    ]
    expected = server.matches(fields["text"])
    assert expected
    assert [answer.json()["matches"] for answer in answers] == [expected] * len(answers)


def test_markup_is_counted_but_not_read(server):
    items = [
        {"markup": "<h1 title='😀'>"},
        {"text": "School"},
        {"markup": "</h1><p>", "interpretAs": "\n\n"},
        {"text": "She "},
        {"markup": "<b>"},
        {"text": "g"},
        {"text": "o"},
        {"markup": "</b>"},
        {"markup": "&nbsp;", "interpretAs": " "},
        {"text": "to school every day."},
    ]
    source = "".join(item.get("text") or item["markup"] for item in items)
    matches = server.matches(data=annotated(*items))
    assert applied(source, matches) == source.replace(">go<", ">goes<")
    assert matches[0]["sentence"] == FAULTY


def test_wrapped_and_quoted_text_reads_as_it_does_in_a_file(server):
    text = "> Our long-\n> term plan needs more infor-\n> mations about the costs."
    (match,) = server.matches(text=text)
    start, (replacement,) = match["offset"], match["replacements"]
    corrected = text[:start] + replacement["value"] + text[start + match["length"] :]
    assert corrected == text.replace("mations", "mation")


def test_what_markup_stands_for_is_never_edited(server):
    items = {"text": "She "}, {"markup": "\\verb", "interpretAs": "go"}, {"text": " to school every day."}
    assert server.matches(data=annotated(*items)) == []


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, ["GRAMMAR", "TYPOS"]),
        ({"disabledRules": "OTHER, EMENDO_AGREEMENT"}, ["TYPOS"]),
        ({"disabledCategories": "TYPOS"}, ["GRAMMAR"]),
        ({"disabledCategories": "TYPOS,GRAMMAR", "enabledRules": "EMENDO_AGREEMENT"}, ["GRAMMAR"]),
        ({"enabledOnly": "true", "enabledCategories": "TYPOS"}, ["TYPOS"]),
        ({"enabledOnly": "true", "enabledRules": "OTHER"}, []),
        ({"mode": "allButTextLevelOnly"}, ["GRAMMAR", "TYPOS"]),
        ({"mode": "textLevelOnly"}, []),
    ],
)
def test_rules_and_categories_can_be_chosen(server, fields, expected):
    assert [match["rule"]["category"]["id"] for match in server.matches(TWO_KINDS, **fields)] == expected


def test_picky_is_the_thorough_level(start_server, corrector):
    strict = corrector.with_options()
    thresholds = {"default": {"*": 1.1}, "thorough": {"*": 0}}
    strict.description = corrector.description.model_copy(update={"thresholds": thresholds})
    server = start_server(strict)
    assert not server.matches(FAULTY, level="default")
    assert server.matches(FAULTY, level="picky")


def test_what_the_server_ignores_stays_ignored(start_server):
    server = start_server(settings=Settings(ignore=["spelling"]))
    assert [match["shortMessage"] for match in server.matches(TWO_KINDS)] == ["Agreement"]
    assert server.matches(TWO_KINDS, disabledRules="EMENDO_AGREEMENT") == []


def test_auto_passes_over_a_whole_paragraph_in_another_language(server):
    text = f"{GERMAN} So was."
    assert len(server.check(text, language="en").json()["sentenceRanges"]) == 2
    assert server.check(text, language="auto").json()["sentenceRanges"] == []


def test_auto_marks_only_english(server):
    text = f"{GERMAN}\n\n{FAULTY}"
    assert applied(text, server.matches(text, language="auto")) == text.replace("She go", "She goes")
    language = server.check(GERMAN, language="auto", preferredVariants="de-DE,en-GB").json()["language"]
    assert (language["code"], language["detectedLanguage"]["confidence"]) == ("en-GB", 0)


@pytest.mark.parametrize(
    ("asked", "model", "chosen"),
    [("en_gb", "en", "en-GB"), ("en-IE", "en", "en"), ("auto", "en", "en-US"), ("uk-UA", "uk", "uk")],
)
def test_a_variant_gets_the_nearest_language(asked, model, chosen):
    assert languages.choose(asked, [], model).code == chosen


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": "Hi", "language": None}, "Missing 'language'"),
        ({"text": "Hallo", "language": "de-DE"}, "only English"),
        ({}, "exactly one"),
        ({"text": "Hi", "data": "{}"}, "exactly one"),
        ({"text": b"caf\xe9"}, "UTF-8"),
        ({"text": "Hi", "level": "loud"}, "'level'"),
        ({"text": "Hi", "enabledOnly": "true"}, "needs"),
        ({"text": "Hi", "enabledOnly": "true", "enabledRules": "A", "disabledRules": "B"}, "does not go"),
        ({"text": "Hi", "extra": ["1"] * 2000}, "1000 parameters"),
        ({"data": "{"}, "Invalid JSON"),
        ({"data": "[" * 5000}, "Invalid JSON"),
        ({"data": '{"text": "\\ud800"}'}, "Invalid JSON"),
        ({"data": "{}"}, "either"),
        ({"data": '{"text": 1}'}, "string"),
        ({"data": '{"text": "a", "annotation": []}'}, "either"),
        ({"data": annotated({"text": "a"}, {"text": "a", "markup": "b"})}, "item 1"),
        ({"data": annotated({"text": "a", "interpretAs": "b"})}, "item 0"),
        ({"data": annotated({})}, "item 0"),
    ],
)
def test_a_bad_request_is_told_why_in_plain_text(server, fields, cause):
    response = server.check(**fields)
    assert (response.status_code, response.headers["content-type"]) == (400, "text/plain; charset=utf-8")
    assert response.text.startswith("Error: ")
    assert cause in response.text


@pytest.mark.parametrize("fields", [{"text": ""}, {"text": " \n\0"}, {"data": annotated()}])
def test_nothing_to_check_is_no_error(server, fields):
    assert server.matches(**fields) == []


def test_the_other_addresses(server):
    assert {"name": "English (US)", "code": "en", "longCode": "en-US"} in server.get("/v2/languages").json()
    assert server.get("/v2/healthcheck").text == "OK"
    assert int(server.get("/v2/maxtextlength").text) >= 200_000
    for response, status in (server.get("/v2/words"), 404), (server.put("/v2/check"), 405):
        assert (response.status_code, response.text[:7]) == (status, "Error: ")
