"""Translation by id, and the tool that collects the texts. test_screens.py checks what each screen really shows."""

import runpy
import string
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QTranslator

from deskhand.common.errors import RETRY, explain
from deskhand.common.messages import lines, listing, message, problem_text, sentences
from deskhand.protocol.base import Message
from deskhand.protocol.guardrails import Review, SaveGuardrails
from deskhand.protocol.library import Hit
from deskhand.protocol.settings import ChangeSettings
from deskhand_desktop.translation import translated
from deskhand_desktop.ui import language
from deskhand_desktop.wording import count, hit_label
from tests.support.scripted import Status

ROOT = Path(__file__).parents[2]
TS_FILE = ROOT / "resources/translations/zh_CN.ts"
ENTRIES = list(ElementTree.parse(TS_FILE).iter("message"))
TOOL = runpy.run_path(str(ROOT / "packaging/translate.py"))


@pytest.fixture
def chinese(qapp):
    language.apply("zh_CN")


@pytest.fixture
def chinese_gui(gui):
    gui.call(ChangeSettings({"language": "zh_CN"}))
    gui.reopen()
    return gui


def fields(template):
    """The names of a template's fields. Those without a name count from 0."""
    names = [name for _, name, _, _ in string.Formatter().parse(template) if name is not None]
    return {name or str(position) for position, name in enumerate(names)}


def test_the_file_is_up_to_date_with_the_source():
    texts = {entry.findtext("source") for entry in ENTRIES if not entry.get("id")}
    templates = {entry.get("id"): entry.findtext("source") for entry in ENTRIES if entry.get("id")}
    assert texts == TOOL["window_texts"](TOOL["WINDOW"]) | TOOL["resource_texts"]()
    assert templates == TOOL["message_templates"](TOOL["ENGINE"], TOOL["WINDOW"])


def test_every_entry_is_translated_and_compiled(qapp):
    compiled = QTranslator()
    assert compiled.load(str(TS_FILE.with_suffix(".qm")))
    missing = []
    for entry in ENTRIES:
        source = entry.findtext("source")
        found = compiled.translate("", entry.get("id")) if entry.get("id") else compiled.translate("Window", source)
        if not found or found != entry.findtext("translation"):
            missing.append(source)
    assert missing == []


def test_each_translation_has_the_fields_of_its_english():
    for entry in ENTRIES:
        if translation := entry.findtext("translation"):
            assert fields(translation) == fields(entry.findtext("source")), translation


def test_a_message_is_found_by_its_id_whatever_its_english_was(chinese):
    assert translated(Message("advice.retry", "Have another go.")) == "请重试。"


def test_messages_within_messages_are_translated_and_plain_arguments_are_not(chinese):
    def unexpected(detail):
        return message("error.unexpected", "Unexpected error: {kind}: {detail}", kind="Retry.", detail=detail)

    assert translated(unexpected(RETRY)) == "意外错误：Retry.：请重试。"
    assert translated(unexpected("{kind} {0}")) == "意外错误：Retry.：{kind} {0}"


@pytest.mark.parametrize("text", ["Retry.", "The disk is full.", "Settings", "advice.retry", ""])
def test_a_plain_string_is_never_translated(chinese, text):
    assert translated(text) == text


@pytest.mark.parametrize(
    "stored",
    [
        Message("from.a_later_version", "Some English."),
        Message("error.unexpected", "Some English.", {"kind": "but no detail"}),
    ],
)
def test_a_message_that_no_translation_fits_stays_english(chinese, stored):
    assert translated(stored) == "Some English."


def test_parts_are_joined_with_the_separators_of_the_language(chinese):
    assert translated(problem_text(explain(OSError("No space left on device")))) == "磁盘已满。请腾出一些空间后重试。"
    assert translated(sentences("Bad gateway.", RETRY, RETRY)) == "Bad gateway. 请重试。请重试。"
    assert translated(listing(["a.txt", "b.txt"])) == "a.txt，b.txt"
    assert translated(lines([RETRY, "Retry."])) == "请重试。\nRetry."


def test_counts_and_places(qapp):
    hit = Hit("/x/page 1.xlsx", page=None, body="", score=0, place="slide 3, rows 2-40")
    assert (count(1, "chat"), count(1200, "chat")) == ("1 chat", "1,200 chats")
    assert hit_label(hit) == "page 1.xlsx, slide 3, rows 2-40"
    language.apply("zh_CN")
    assert count(1200, "chat") == "1,200 个对话"
    assert hit_label(hit) == "page 1.xlsx，slide 3，第 2-40 行"


def test_failures_of_the_engine_read_as_chinese(chinese_gui, model, docs):
    gui = chinese_gui
    sound = docs / "memo.wav"
    sound.write_bytes(b"RIFF\0\0\0\0WAVE")
    model.say(Status(429, "Retry.", headers={"Retry-After": "70"}))
    gui.chat.composer.attach([str(sound)])
    shown = gui.text(gui.ask("Retry.")).split("\n")
    assert shown == [
        "Retry.",
        "附件：memo.wav",
        "未读取 memo.wav（不支持：不读取 .wav 文件）。",
        "已达到速率限制。Environment 返回 429：Retry.",
        "请等待 70 秒后重试，或检查你的配额。",
    ]


def test_the_words_of_the_user_and_the_model_stay_even_if_they_are_deskhand_s_too(chinese_gui, model):
    gui = chinese_gui
    model.say("The disk is full.")
    shown = gui.text(gui.ask("Retry."))
    assert {"Retry.", "The disk is full."} <= {line.strip() for line in shown.split("\n")}
    gui.call(SaveGuardrails(reviews=(Review("Settings", "Mine."),)))
    gui.window.show_page("guardrails")
    gui.sees("医疗建议")
    assert "Settings" in gui.text().split("\n")


def test_the_tool_takes_literals_and_nothing_else(tmp_path):
    source = 'tr("Shown"); tr(TABLE[key]); translatable("Listed"); print("Not shown."); message("a.b", "{n} left", n=1)'
    (tmp_path / "page.py").write_text(source)
    assert TOOL["window_texts"](tmp_path) == {"Shown", "Listed"}
    assert TOOL["message_templates"](tmp_path) == {"a.b": "{n} left"}


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (
            'message("a.b", "One.")\nmessage("a.b", "Two.")',
            r"page.py:2: the id a.b has another template at .*page.py:1",
        ),
        ('message("a.b", f"{n} left")', "must be a string literal"),
        ('tr(f"{n} left")', "must be a string literal"),
        ('tr("A" + b)', "must be a string literal"),
    ],
)
def test_the_tool_refuses_what_cannot_be_translated(tmp_path, source, complaint):
    (tmp_path / "page.py").write_text(source)
    with pytest.raises(TOOL["SourceError"], match=complaint):
        TOOL["message_templates"](tmp_path)
        TOOL["window_texts"](tmp_path)
