import runpy
import string
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QTranslator

from deskhand.common.personal import MASKING
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import language

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "resources/translations/zh_CN.ts"
TEXTS = {
    context.findtext("name"): {one.findtext("source"): one.findtext("translation") for one in context.iter("message")}
    for context in ElementTree.parse(SOURCE).iter("context")
}


@pytest.fixture
def chinese(qapp):
    language.apply("zh_CN")


def test_every_text_in_the_source_is_translated_and_compiled(qapp):
    gathered = runpy.run_path(str(ROOT / "packaging/translate.py"))["gather"]()
    assert {name: set(texts) for name, texts in gathered.items()} == {name: set(texts) for name, texts in TEXTS.items()}
    assert (compiled := QTranslator()).load(str(SOURCE.with_suffix(".qm")))
    for context, texts in TEXTS.items():
        assert [
            source for source, text in texts.items() if not text or compiled.translate(context, source) != text
        ] == []


def test_each_translation_takes_its_text_s_values():
    for source, text in TEXTS["Window"].items():
        fields = [name for _, name, _, _ in string.Formatter().parse(source) if name is not None]
        values = range(11, 11 + len(fields))
        filled = text.format(*values, **{name: value for name, value in zip(fields, values, strict=True) if name})
        assert all(str(value) in filled for value in values), source


def test_each_message_of_the_engine_is_recognised(chinese):
    for source, text in TEXTS["Engine"].items():
        values = [f"⟦{number}⟧" for number in range(source.count("{}"))]
        assert translated(source.format(*values), nested=False) in (text.format(*values), tr(source).format(*values))


def test_messages_within_messages_are_translated_and_the_user_s_words_are_not(chinese):
    text = "The tools of git are not available. It exited with code 3. The command “a. b” was not found."
    assert translated(text) == "git 的工具不可用。它已退出，退出码为 3。找不到命令“a. b”。"
    assert translated("Create /x/{0} Try again.", nested=False) == "创建 /x/{0} Try again."
    assert translated("Nobody wrote this. Nor this.") == "Nobody wrote this. Nor this."
    assert translated("gone: Try again. Try again.") == "gone: 请重试。请重试。"
    assert translated(f"This goes to Cloud. {MASKING}").endswith(translated(MASKING))
