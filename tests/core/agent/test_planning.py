from datetime import date

import pytest

from deskhand.agent.planning import comparisons, follow_ups, kinds, needs, scope
from deskhand.agent.planning.follow_ups import Question
from deskhand.agent.planning.names import FileWords
from deskhand.agent.planning.periods import period_of_change
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Asked, Planned
from tests.benchmarks.message_kinds import examples

WEDNESDAY = date(2025, 3, 12)


def followed_up(*messages, files=()):
    """The last message as a question, after the others were planned."""
    turns = []
    for number, text in enumerate(messages):
        followed = follow_ups.followed_turns([*turns, Turn(number, "", (Asked(text),))])
        question = follow_ups.with_context(text, followed, FileWords(files))
        need = needs.sure_need(kinds.guess(question.text)) or "passages"
        turns.append(Turn(number, "", (Asked(text), Planned(need, question.whole, earlier=question.earlier))))
    return question.whole


def test_the_weights_were_learnt_from_the_examples_as_they_are():
    known = kinds._weights().by_feature
    assert [one.text for one in examples() if not all(word in known for word in kinds.words(one.text))] == []


@pytest.mark.parametrize(
    ("message", "need"),
    [
        ("Thanks, that was quick!", "nothing"),
        ("Write a Ruby function that counts vowels", "nothing"),
        ("Could you translate that into Italian?", "nothing"),
        ("给我写一首关于月亮的诗", "nothing"),
        ("What is 312 * 7?", "tools"),
        ("narwhal", "passages"),
        ("How many lifeboats did the ship carry?", "passages"),
        ("仓库的地址是什么？", "passages"),
        ("What was the percentage change in freight costs between 2014 and 2015?", "calculation"),
        ("What is the average weight in parcels.csv?", "table"),
        ("Summarise deed.pdf", "files"),
        ("How many leases expire in 2030?", "files"),
        ("列出所有租约", "files"),
    ],
)
def test_a_message_that_is_no_example_gets_its_need(message, need):
    assert needs.sure_need(kinds.guess(message)) == need


@pytest.mark.parametrize("message", ["Is it legal to keep bees?", "Why is the sea salty?", "其他仓库有哪些？"])
def test_a_new_subject_inherits_nothing(message):
    assert followed_up("Who signed the lease?", message) == message


@pytest.mark.parametrize(
    ("messages", "question"),
    [
        (["What was Acme's profit in 2021?", "And Tindra?"], "What was Tindra's profit in 2021?"),
        (["What was Acme's profit in 2021?", "Thanks!", "What about 2019?"], "What was Acme's profit in 2019?"),
        (["What did Acme pay in March?", "And in April?", "And Tindra?"], "What did Tindra pay in April?"),
        (["what was acme's profit?", "and borealis?"], "what was borealis's profit?"),
        (["远山的利润是多少？", "那青禾呢？"], "青禾的利润是多少？"),
        (["What was Acme's profit?", "And EBITDA?"], "What was Acme's profit? And EBITDA?"),
        (["Who is the landlord?", "Where does he live?"], "Who is the landlord? Where does he live?"),
    ],
)
def test_a_follow_up_stands_alone(messages, question):
    assert followed_up(*messages, files=["borealis.txt", "青禾年报.txt"]) == question


@pytest.mark.parametrize(
    ("rewrite", "is_trusted"),
    [
        ("Where does Ines Moro live?", True),
        ("Where does the landlord live?", True),
        ("Where does she live?", False),
        ("Who is the landlord?", False),
        ("Where does Ada Lund live?", False),
    ],
)
def test_a_rewrite_is_trusted_only_if_it_loses_and_invents_nothing(rewrite, is_trusted):
    question = Question("Where does she live?", earlier="Who is the landlord?")
    assert follow_ups.is_faithful(rewrite, question, last_answer="Ines Moro.") is is_trusted


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("Compare sales in 2014, 2015 and 2017", ["sales in 2014", "sales in 2015", "sales in 2017"]),
        ("Compare Acme and Blue Fjord on debt", ["Acme on debt", "Blue Fjord on debt"]),
        ("Compare Acme's and Tindra's debt", ["Acme's debt", "Tindra's debt"]),
        ("Compare Acme's debt with Tindra's", ["Acme's debt", "Tindra's debt"]),
        ("比较远山和青禾的利润", ["远山的利润", "青禾的利润"]),
        ("对比2014年和2016年的利润", ["2014年的利润", "2016年的利润"]),
        ("Whom did Lewis and Clark meet?", []),
        ("Which law governs the contract between Acme and Tindra?", []),
    ],
)
def test_a_comparison_is_split(question, parts):
    assert comparisons.parts(question, FileWords()) == parts


@pytest.mark.parametrize(
    ("message", "days"),
    [
        ("Summarise the files changed since yesterday", ("03-11", "03-12")),
        ("Which documents did I edit last week?", ("03-03", "03-09")),
        ("notes updated in the last 3 days", ("03-09", "03-12")),
        ("What has changed since Monday?", ("03-10", "03-12")),
        ("files modified in February", ("02-01", "02-28")),
        ("files modified after 2025-03-01", ("03-02", "03-12")),
        ("Summarise yesterday's files", ("03-11", "03-11")),
        ("总结上周修改的文件", ("03-03", "03-09")),
        ("最近三天改过哪些文档？", ("03-09", "03-12")),
        ("Has the price changed since yesterday?", None),
        ("What changed in March 2019 at Acme?", None),
    ],
)
def test_a_time_of_change_is_read(message, days):
    period = period_of_change(message, WEDNESDAY)
    assert (period and (f"{period.first:%m-%d}", f"{period.last:%m-%d}")) == days


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("Only in the contracts folder: what is the fee?", ["lease.txt", "old lease.txt"]),
        ("只在发票文件夹里找金额", ["may.txt"]),
        ("What is the fee, outside the contracts folder?", ["may.txt"]),
        ("In old lease.txt, what is the fee?", ["old lease.txt"]),
        ("Which contracts mention lease.txt?", None),
    ],
)
def test_words_limit_the_files(tmp_path, message, names):
    paths = [tmp_path / "Contracts" / "lease.txt", tmp_path / "Contracts" / "old lease.txt", tmp_path / "发票/may.txt"]
    files = scope.in_words(message, dict.fromkeys(map(str, paths), WEDNESDAY), WEDNESDAY).files
    assert (files and [path.name for path in paths if str(path) in files]) == names


def test_a_folder_that_is_not_there_is_an_error():
    with pytest.raises(DeskhandError, match="no folder named “deeds”"):
        scope.in_words("Only in the deeds folder: who signed?", {"lease.txt": WEDNESDAY}, WEDNESDAY)
