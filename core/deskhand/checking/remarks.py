"""Tells the sentences that state nothing about the files from those that do."""

import re

_SOURCES = r"(?:passages?|documents?|files?|texts?|context|sources?|excerpts?|information|materials?|data)"
_NOT = r"(?:\bnot|n['’]t|\bcannot|\bnever)"
_ADMISSION = re.compile(
    rf"{_NOT} (?:\w+ly |been |be )?(?:mention|specif(?:y|ied)|say\b|state[d]?\b|determined from)"
    rf"|\b{_SOURCES}\b[^.,]{{0,40}}{_NOT} (?:\w+ly )?(?:contain|provide|include|give|cover|address|have|list|show|tell)"
    rf"|{_NOT} (?:\w+ ){{1,2}}(?:in|from|by) (?:the|your|these|those|any) (?:\w+ ){{0,2}}{_SOURCES}"
    rf"|\bI\b[^.,]{{0,12}}(?:{_NOT}|unable to) (?:\w+ ){{0,2}}(?:know|have|find|see|answer|tell|determine|provide)"
    rf"|\bno (?:\w+ )?(?:information|mention|details|passages?)\b|\bnone of (?:the|your|these) (?:\w+ )?{_SOURCES}"
    r"|\bI (?:found|have|see) no(?:thing)?\b|^not found\b"
    r"|(?:没有?|未)(?:明确|直接|具体)?(?:提到|提及|说明|找到)|找不到|无法(?:回答|确定|找到|得知)|我不(?:知道|清楚)"
    r"|(?:文件|文档|段落|资料|文中)[^，。]{0,6}(?:没有|未)(?:提供|包含|给出|关于|相关)|没有[^，。]{0,20}信息",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"(?:(?:yes|no), )?(?:hi|hello|thanks|thank you|sure|of course|certainly|okay|ok|done|sorry"
    r"|(?:great|good) (?:question|luck)|correct|wrong|exactly|absolutely"
    r"|you(?:['’]re| are) (?:welcome|right|correct)|that(?:['’]s| is) (?:not )?(?:right|correct|true)|no problem"
    r"|你好|您好|好的|谢谢|不客气|当然|抱歉)(?: there)?\W*$"
    r"|(?:please )?(?:let me\b|feel free\b)|(?:I )?hope (?:this|that)\b|if you (?:have|need) (?:any|more|further)\b"
    r"|I(?:['’]m| am) (?:sorry|happy|glad|here)\b|I (?:apologi[sz]e|understand|will|can help)\b|I['’]ll\b"
    r"|[^.]{0,40}\bconsult(?:ing)? (?:with )?an? [^.]{0,40}(?:professional|lawyer|attorney|advis[eo]r|doctor)"
    r"|希望(?:这|以上|对)|如果?[你您]?还?有(?:其他|任何)|如需(?:更多|进一步)|让我|我来",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r"(?:here (?:is|are)|here['’]s|below (?:is|are))\b[^:]*$|以下是[^：]*$", re.IGNORECASE)
_REQUEST = re.compile(
    r"(?:what|who|when|where|why|which|how|is|are|was|were|do|does|did|can|could|will|please|tell|confirm|check|verify)"
    r"\b|请|.*(?:吗|是否|多少|什么|确认)",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(r"(?:(?P<yes>yes|是的?|对|可以)|no|不是?|否|不可以)\W*", re.IGNORECASE)
_AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?[%元万]|\d[.,]\d")


def is_admission(sentence: str) -> bool:
    """That something was not found."""
    return bool(_ADMISSION.search(sentence))


def is_remark(sentence: str) -> bool:
    """A greeting, a question back or a lead-in. One that holds an amount is checked all the same."""
    if sentence.endswith(("?", "？")):
        return True
    if _AMOUNT.search(sentence):
        return False
    return sentence.endswith((":", "：")) or bool(_COURTESY.match(sentence) or _LEAD_IN.match(sentence))


def is_request(sentence: str) -> bool:
    """Whether a sentence of the user's asks for something, and does not tell it."""
    return sentence.endswith(("?", "？")) or bool(_REQUEST.match(sentence))


def yes_or_no(sentence: str) -> bool | None:
    """None unless it is only one of the two."""
    match = _YES_OR_NO.fullmatch(sentence)
    return bool(match["yes"]) if match else None
