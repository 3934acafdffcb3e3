"""How people write figures and months."""

import re

MONTHS = "january february march april may june july august september october november december".split()
_FIGURE = re.compile(r"[-+−(]?[$€£¥]? ?[-(]?\d[\d., ']*\)? ?[%€]?\)?(?: ?(?i:CR|DR|OD))?")


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text))
