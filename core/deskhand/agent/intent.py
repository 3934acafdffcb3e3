"""What kind of question this is, in English or Chinese. Rules, because a model call would delay every answer."""

import re
from collections.abc import Sequence

from deskhand.protocol.chat import Turn
from deskhand.system.text import estimate_tokens

_FOLLOW_UP = re.compile(
    r"^\W*(and|but|so|also|then|what about|how about|why\W*$)\b"
    r"|\b(it|its|they|them|their|he|she|his|her|those|these|the same|more|else|again|instead)\b"
    r"|\b(that|this)\b(\W*$| (one|is|was|mean|year|file|document|company))"
    r"|^\W*(那|还|再|然后|继续|为什么\W*$)|呢\W*$|[它他她]|[这那][个些份样种]|上面|上述|刚才",
    re.IGNORECASE,
)
_WHOLE_FILE = re.compile(
    r"\b(summar(y|ise|ize)|overview|outline|tl;?dr|proofread|translate|(main|key) (points|ideas|findings|takeaways))\b"
    r"|\b(whole|entire|full) (file|document|report|table|sheet|text)\b|\bwhat('s| is) .{1,60} about\W*$|\blist all\b"
    r"|总结|總結|概括|概述|摘要|大纲|全文|要点|主要内容|翻译|校对|[讲说]了?些?什么|列出所有",
    re.IGNORECASE,
)
_WHOLE_TABLE = re.compile(r"\bhow many (rows|entries|records|lines)\b|(多少|几)[行条]", re.IGNORECASE)
_THIS_FILE = re.compile(
    r"\b(this|that|the|these) (\w+ )?(files?|documents?|pdf|reports?|papers?|table|sheet|attachments?|book|contract)\b"
    r"|\b(it|this)\W*$|[这那该本][个份篇本张些]?(文件|文档|报告|论文|文章|表|书|合同)|附件|全文",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_LONGEST_FOLLOW_UP = 30  # tokens; a longer question brings its own subject


def is_follow_up(question: str) -> bool:
    return estimate_tokens(question) <= _LONGEST_FOLLOW_UP and bool(_FOLLOW_UP.search(question))


def questions(turns: Sequence[Turn]) -> list[str]:
    """Without those that a guardrail stopped."""
    passed = (
        turn for turn in turns if not (turn.ended and turn.ended.problem and turn.ended.problem.kind == "blocked")
    )
    return [turn.asked_text for turn in passed]


def followed_up(questions: Sequence[str]) -> str:
    """What the last question leans on: the one before it, and the one that began the thread."""
    start = len(questions) - 1
    while start > 0 and is_follow_up(questions[start]):
        start -= 1
    thread = questions[start:-1]
    text = questions[-1]
    for question in dict.fromkeys((*thread[-1:], *thread[:1])):  # newest first, and the newest year wins
        text += " " + (_YEAR.sub("", question) if _YEAR.search(text) else question)
    return text[len(questions[-1]) :].strip()


def wants_whole_file(question: str) -> bool:
    return bool(_WHOLE_FILE.search(question) or _WHOLE_TABLE.search(question))


def means_current_file(question: str) -> bool:
    return bool(_THIS_FILE.search(question) or _WHOLE_TABLE.search(question))
