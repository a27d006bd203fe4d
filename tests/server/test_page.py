"""The page in a real browser. With EMENDO_SCREENSHOT set to a file, the README's picture is saved there."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from emendo.server.limits import Limits

FAULTY = "She go to school every day. I stayed at home becuase it was cold."
MENDED = "She goes to school every day. I stayed at home because it was cold."
# Paragraphs as they are typed, not wrapped as in a file.
ESSAY = re.sub(r"(?<=.)\n(?=.)", " ", (Path(__file__).parents[2] / "examples/essay.txt").read_text().strip())


@pytest.fixture
def visit(browser, server):
    """Open the page and write a text. Any script error, or request to another address, fails the test."""
    faults = []

    def visit(text="", server=server, **device):
        page = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **device).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        page.goto(server.url)
        page.fill("#text", text)
        settle(page)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not faults


def settle(page):
    expect(page.locator("#panel")).to_have_attribute("data-checking", "false")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def click_underline(page, words):
    # The click lands on the text area, which covers the underlines.
    page.locator("mark").get_by_text(words, exact=True).click(force=True)


def shows(page, text, underlined):
    expect(page.locator("#text")).to_have_value(text)
    settle(page)
    expect(page.locator("mark")).to_have_text(underlined)


def test_typed_errors_are_underlined_by_category_explained_and_mended(visit):
    page = visit("😀\n\n" + FAULTY[:-5])
    page.keyboard.type(FAULTY[-5:])
    shows(page, f"😀\n\n{FAULTY}", ["go", "becuase"])
    lines = page.locator("mark").evaluate_all(
        "marks => marks.map(mark => getComputedStyle(mark).textDecoration)"
    )
    assert lines[0] != lines[1]
    click_underline(page, "go")
    expect(page.get_by_role("dialog")).to_contain_text("The verb should agree with its subject.")
    press(page, "Accept")
    expect(page.get_by_role("dialog")).to_contain_text("misspelt")
    press(page, "Accept")
    shows(page, f"😀\n\n{MENDED}", [])
    expect(page.get_by_role("status")).to_have_text("No suggestions")


def test_accept_all_undo_redo_and_copy(visit):
    page = visit(FAULTY)
    press(page, "Accept all")
    shows(page, MENDED, [])
    press(page, "Undo")
    shows(page, FAULTY, ["go", "becuase"])
    press(page, "Redo")
    press(page, "Copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == MENDED


def test_a_dismissal_follows_its_word_and_can_be_undone(visit):
    page = visit(FAULTY)
    page.get_by_role("listitem").first.click()
    press(page, "Dismiss")
    longer = f"It is late. {FAULTY}"
    page.fill("#text", longer)
    shows(page, longer, ["becuase"])
    press(page, "Dismiss all")
    shows(page, longer, [])
    for _ in range(3):
        press(page, "Undo")
    shows(page, FAULTY, ["go", "becuase"])


def test_the_keyboard_is_enough(visit):
    page = visit(FAULTY)
    for key in "Control+Home", "Control+Enter", "ArrowRight", "Enter", "Escape":
        page.keyboard.press(key)
    half = FAULTY.replace("becuase", "because")
    shows(page, half, ["go"])
    expect(page.locator("#text")).to_be_focused()
    for key in "Tab", "Tab", "Tab", "Enter", "Delete":
        page.keyboard.press(key)
    shows(page, half, [])
    expect(page.locator("#text")).to_be_focused()
    for key in "Control+z", "Control+z":
        page.keyboard.press(key)
    shows(page, FAULTY, ["go", "becuase"])


def test_markup_stays_text(visit):
    text = f"<img src=x onerror=alert(1)></textarea><script>alert(1)</script> &amp;\n\n{FAULTY}"
    page = visit(text)
    click_underline(page, "go")
    assert page.locator("#underlines").text_content() == text + "\n"
    expect(page.locator("main img, main script")).to_have_count(0)


def test_only_changed_paragraphs_are_sent_and_a_late_answer_is_dropped(visit, start_server, turnstile):
    turnstile.let_through()
    page = visit("It is late.\n\n", start_server(turnstile.corrector))
    with page.expect_request("**/v2/check"):
        page.keyboard.insert_text(FAULTY)
    with page.expect_event("requestfailed"):
        page.fill("#text", f"It is late.\n\n{MENDED}")
    turnstile.let_through(100)
    shows(page, f"It is late.\n\n{MENDED}", [])
    assert sum("It is late." in batch for batch in turnstile.batches) == 1


def test_thorough_asks_again_at_the_picky_level(visit):
    page = visit(FAULTY)
    with page.expect_request(lambda request: "level=picky" in (request.post_data or "")):
        page.get_by_role("switch").check()
    shows(page, FAULTY, ["go", "becuase"])


def test_a_text_that_was_not_checked_is_never_called_right(visit, start_server):
    page = visit(FAULTY * 2, start_server(limits=Limits(characters=100)))
    expect(page.get_by_role("alert")).to_contain_text("The limit is 100 characters")
    expect(page.get_by_role("status")).to_have_text("Not checked")
    page.fill("#text", "Ich habe gestern einen langen Brief geschrieben.")
    expect(page.get_by_role("status")).to_have_text("This does not look like English")
    page.context.set_offline(True)
    page.fill("#text", FAULTY)
    expect(page.get_by_role("alert")).to_contain_text("Cannot reach Emendo")
    page.context.set_offline(False)
    shows(page, FAULTY, ["go", "becuase"])
    expect(page.get_by_role("alert")).to_be_empty()


def test_it_fits_a_phone_in_the_dark(visit):
    phone = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}
    page = visit(f"{'-' * 200}\n\n\n\t{FAULTY}\n" * 4, color_scheme="dark", **phone)
    page.locator("mark").nth(1).tap(force=True)
    expect(page.get_by_role("dialog")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    # Underlines are in place only if their copy of the text wraps as the text area does.
    heights = page.evaluate("text.style.height = 0, [text.scrollHeight, underlines.scrollHeight]")
    assert heights[0] == heights[1]
    paper = page.evaluate("getComputedStyle(sheet).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper))) < 64


def test_an_essay_is_mended_as_the_library_mends_it(visit, corrector):
    page = visit(ESSAY, viewport={"width": 1180, "height": 850}, device_scale_factor=1.25)
    page.get_by_role("listitem").last.click()
    if picture := os.environ.get("EMENDO_SCREENSHOT"):
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=picture)
    press(page, "Accept all")
    expect(page.locator("#text")).to_have_value(corrector.correct(ESSAY).text)
