"""Whether a question is asked in another language than English. A foreign name or word in it does not make it so."""

import re

from deskhand.system.terms import TOKEN, is_foreign
from deskhand.system.text import CJK

# Short words that are frequent in one language, and no words in the others.
_ENGLISH = frozenset(
    """about and any are did does explain find from how mean means say says show tell that the there this were what
    when where which who whom whose why with you""".split()
)
_OTHER = frozenset(
    """combien comment dans est où pour pourquoi quand quel quelle quelles quels qui sont une cuál cuáles cuándo cuánto
    cómo dónde es está que qué quién una ist sind für gibt ich kann und wann warum welche wer wie wo não onde qual
    quando quanto são é che cosa perché è het hoe waar wat hur vad är hva hvad hvor czy jak jest""".split()
)
_ENGLISH_OPENING = re.compile(r"(who|what|when|where|which|why|how|is|are|did|does|find)\b", re.IGNORECASE)
_CJK_CHARACTER = re.compile(f"[{CJK}]")
_LATIN_LETTER = re.compile("[a-zA-ZÀ-ɏḀ-ỿ]")
_CHARACTERS_PER_WORD = 3  # of Chinese, Japanese or Korean; a person's name is at most one word
_MIN_ACCENTED_WORDS = 3  # fewer may be borrowed, as in "crème brûlée"
_MIN_ENGLISH_SIGNS = 2  # one may belong to a title: "The Matrix 是哪年上映的"


def is_foreign_question(text: str) -> bool:
    if not is_foreign(text):
        return False
    words = TOKEN.findall(_CJK_CHARACTER.sub(" ", text))
    english_signs = [word for word in words if word.lower() in _ENGLISH]
    other_signs = [word for word in words if word.lower() in _OTHER]
    if len(other_signs) > len(english_signs):
        return True
    if len(english_signs) >= _MIN_ENGLISH_SIGNS or _ENGLISH_OPENING.match(text):
        return False

    latin = [word for word in words if _LATIN_LETTER.match(word)]
    in_other_scripts = [word for word in words if word[0].isalpha() and not _LATIN_LETTER.match(word)]
    if len(in_other_scripts) + len(_CJK_CHARACTER.findall(text)) / _CHARACTERS_PER_WORD > len(latin):
        return True
    accented = [word for word in latin if word.islower() and not word.isascii()]  # a capital marks a name
    return len(accented) >= _MIN_ACCENTED_WORDS and not english_signs
