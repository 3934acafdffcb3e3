"""How people write figures."""

import re

_FIGURE = re.compile(r"[-+−(]?[$€£¥]? ?[-(]?\d[\d., ']*\)? ?[%€]?\)?(?: ?(?i:CR|DR|OD))?")


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text))
