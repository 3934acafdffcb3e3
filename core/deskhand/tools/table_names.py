"""The names that files and sheets have in a query."""

import re
from collections import Counter
from pathlib import PurePath


def table_names(paths: list[str]) -> dict[str, str]:
    """By path. Files of the same name are told apart by their folders, or else by a number."""
    stems = Counter(identifier(PurePath(path).stem) for path in paths)
    names: dict[str, str] = {}
    taken: Counter[str] = Counter()
    for path in paths:
        file = PurePath(path)
        name = identifier(file.stem)
        if stems[name] > 1:
            name = identifier(f"{file.parent.name} {file.name}")
        taken[name] += 1
        names[path] = name if taken[name] == 1 else f"{name}_{taken[name]}"
    return names


def identifier(text: str) -> str:
    """A name that SQL takes without quotes."""
    name = "_".join(re.findall(r"[^\W_]+", text.casefold()))
    if name[:1].isalpha() and not name.startswith("sqlite_"):
        return name
    return f"t_{name}".rstrip("_")
