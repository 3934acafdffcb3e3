import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.guardrails import finder, personal, rules
from deskhand.guardrails.masking import Mask
from deskhand.protocol import library
from deskhand.protocol.guardrails import Personal, Rule
from deskhand.protocol.models import ChooseModel, ConnectEndpoint, Endpoint
from deskhand.protocol.records import Answered
from deskhand.protocol.settings import ChangeSettings
from tests.support import files

# Made-up values that pass their checksums.
DETAILS = {
    "li.wei+rent@example.co.uk": "EMAIL",
    "13812345678": "PHONE",
    "１３８１２３４５６７８": "PHONE",
    "+86 138 1234 5678": "PHONE",
    "010-62345678": "PHONE",
    "(415) 555-0132": "PHONE",
    "020 7946 0958": "PHONE",
    "4111 1111 1111 1111": "CARD",
    "11010519491231002X": "RESIDENT_ID",
    "536-90-4399": "SSN",
    "DE89 3704 0044 0532 0130 00": "IBAN",
    "203.0.113.7": "IP",
    "2001:db8::8a2e:370:7334": "IP",
    "00:1A:2B:3C:4D:5E": "MAC",
    "sk-" + "a1B2" * 8: "API_KEY",
}


def details_in(text):
    return [(text[detail.start : detail.end], detail.kind) for detail in personal.find(text)]


@pytest.mark.parametrize("frame", ["It is {} now.", "({})", "他的是{}请记下", "{}。", "a | {} | 12"])
def test_details_are_found_in_english_and_in_unspaced_chinese(frame):
    for value, kind in DETAILS.items():
        assert details_in(frame.format(value)) == [(value, kind)]


def test_the_chinese_set():
    mark = re.compile(r"\{([A-Z_]+):(.*?)\}")
    wrong = {}
    for line in Path(__file__).with_name("chinese.txt").read_text("utf-8").splitlines()[1:]:
        expected = [(value, kind) for kind, value in mark.findall(line)]
        details = details_in(mark.sub(r"\2", line))
        if details != expected:
            wrong[line] = details
    assert wrong == {}


@given(st.lists(st.text("ab 张伟.(", min_size=1, max_size=4), max_size=5), st.text("abAB 张伟.(,", max_size=30))
def test_any_word_list_masks_reversibly_and_hides_each_word_that_stands_alone(words, filler):
    text = ",".join([filler, *words])
    mask = Mask([text], finder.for_cloud(Personal(words=tuple(words))).find)
    (sent,) = mask.texts
    assert mask.restored(sent) == text
    after_filler = sent.split(",")[filler.count(",") + 1 :]
    assert not set(after_filler) & {word for word in words if word.strip()}


def test_nearby_words_and_neighbouring_numbers():
    assert details_in("Phone: 467 3395. 密码：hunter2024") == [("467 3395", "PHONE"), ("hunter2024", "SECRET")]
    kinds = [kind for _, kind in details_in("13812345678 13987654321 11010519491231002X")]
    assert kinds == ["PHONE", "PHONE", "RESIDENT_ID"]


def test_ordinary_figures_are_left_alone():
    text = (
        "Sales were $1,234,567.89 on 2024-01-31, up 12.3456789% in 2021 2022 2023 2024. See v1.2.3.4 at 127.0.0.1 "
        "at 12:30:45, order 4111111111111112, std::vector, ISBN 978-0-306-40615-7, 营收1234567890元"
    )
    assert details_in(text) == []


def test_a_rule_says_what_it_found_in_messages():
    rule = Rule("Contacts", kinds=("EMAIL", "PHONE"))
    _, summary = rules.apply(rule, Personal(), "a@example.com, b@example.com, 13812345678", salt="")
    assert str(summary) == "E-mail addresses: 2, Phone numbers: 1"
    assert [part.arguments["kind"].id for part in summary.parts] == ["kind.email", "kind.phone"]
    assert rules.apply(rule, Personal(), "Nothing here.", salt="") == ("Nothing here.", "")


@given(st.lists(st.sampled_from([*DETAILS, "<EMAIL_1>", "<", "<PHONE_", "和", "word"])), st.integers(1, 9))
def test_nothing_leaks_and_all_comes_back_wherever_the_stream_is_cut(parts, step):
    text = ", ".join(parts)
    mask = Mask([text])
    (sent,) = mask.texts
    assert [value for value in DETAILS if value in sent] == []
    pieces = [mask.restore(sent[start : start + step]) for start in range(0, len(sent), step)]
    assert "".join([*pieces, mask.restore("", last=True)]) == text


async def test_a_cloud_model_sees_placeholders_and_the_user_sees_values(app, server, docs):
    server.say("OK.")
    await app.call(ConnectEndpoint(Endpoint("Cloud", server.url)))
    await app.call(ChooseModel("Cloud:scripted"))
    options = library.Options("Cloud:words", "Cloud:ranker")
    await app.call(library.ConfigureCollection("default", options, confirmed=True))
    await app.index(files.write(docs, a_txt="The landlord's phone: 467 3395.", b_txt="A landlord."), full=True)
    server.say("Dial-up is over; try <PHONE_1> or <EMAIL_1>.", "Welcome.", "Hello.")
    turn = await app.ask("I am me@example.com. How do I reach the landlord?")
    assert turn.answer == "Dial-up is over; try 467 3395 or me@example.com."
    assert turn.last(Answered).masked == 2
    await app.ask("Thanks", turn.conversation)
    sent = str([server.requests, server.encoder_requests])
    assert "467 3395" not in sent
    assert "me@example.com" not in sent

    await app.call(ChangeSettings({"mask_cloud": False}))
    await app.ask("I am me@example.com")
    assert "me@example.com" in server.prompt


async def test_a_local_model_sees_everything(app, model):
    model.say("Hello.")
    await app.ask("I am me@example.com")
    assert "me@example.com" in model.prompt
