"""Splits a comparison into a question for each thing compared, since one search tends to find only one of them."""

import re

from deskhand.agent.planning.kinds import FILE_NAME, YEAR
from deskhand.agent.planning.names import NAME, FileWords, names_in
from deskhand.system.text import CJK

MAX_PARTS = 6  # names are not split beyond this
MAX_SEARCHES = 12
MAX_LENGTH = 500  # characters; a longer message is no plain comparison

_BETWEEN = r"(?:['’]s)?\s*(?:,? (?:and|or|with|to|than|against|versus|vs\.?) (?:in )?|[,，、和与跟及]|还是)\s*"
_COMPARES = re.compile(
    r"\b(compar\w+|versus|vs|differ\w*|both|each|respectively|than|which)\b|比较|对比|相比|区别|分别|哪", re.IGNORECASE
)
_CHINESE_NAME = rf"(?:(?![和与跟及的在谁哪有]|比较|对比|一下|分别|相比)[{CJK}]){{2,8}}"
_CHINESE_LEAD = re.compile("^请?(?:帮我)?(?:比较|对比)(?:一下)?")
_TWO_OWNERS = re.compile(rf"({NAME.pattern})['’]s ([a-z\d ]+) (?:with|to|and|than) ({NAME.pattern})(?:['’]s)?(?=\W*$)")
_PARTIES = re.compile(rf"\bbetween {NAME.pattern}")
_LEAD = re.compile(r"^(?:please )?compare ", re.IGNORECASE)


def parts(question: str, file_words: FileWords) -> list[str]:
    """Empty if nothing is compared. Names that are among `file_words` need no word such as "compare"."""
    if len(question) > MAX_LENGTH:
        return []
    compares = bool(_COMPARES.search(question))
    text = _LEAD.sub("", _CHINESE_LEAD.sub("", question))
    if compares:
        text = _TWO_OWNERS.sub(r"\1 and \3's \2", text)

    questions = [text]
    for item in (FILE_NAME.pattern, f"{YEAR.pattern}年?"):
        questions = [part for one in questions for part in _split(one, item)]
    is_about_files = sum(name in file_words for name in names_in(question)) > 1
    # "The contract between Acme and Borealis" is one thing.
    is_one_thing = bool(_PARTIES.search(question)) and not _COMPARES.search(question.lower().replace("which", ""))
    if (compares or is_about_files) and not is_one_thing:
        for item in (NAME.pattern, _CHINESE_NAME):
            split = [part for one in questions for part in _split(one, item)]
            if len(split) <= MAX_PARTS:
                questions = split
    return questions if 1 < len(questions) <= MAX_SEARCHES else []


def _split(text: str, item: str) -> list[str]:
    """The text with each item of its first list in place of that list. `item` is a pattern."""
    listed = re.search(f"(?:{item})(?:{_BETWEEN}(?:{item}))+", text)
    if not listed:
        return [text]
    items = dict.fromkeys(re.findall(item, listed[0]))
    return [f"{text[: listed.start()]}{one}{text[listed.end() :]}" for one in items]
