"""Bytes as text."""

# Declared names that, in mail and on the web, stand for more than the standard of that name.
_WESTERN = ("cp1252", "utf-8", "utf-8-sig")  # many programs declare Latin-1 by default, whatever they send
_MEANINGS = {
    "iso8859-1": _WESTERN,
    "cp1252": _WESTERN,
    "utf-8": ("utf-8", "utf-8-sig"),
    "euc_kr": ("cp949",),
    "shift_jis_2004": ("cp932",),
}
# What systems write the names in a zip archive in.
_NAME_ENCODINGS = ("ascii", "utf-8", "gb18030", "big5", "cp932", "cp949", "cp866", "cp850")


def encoding_of(data: bytes, charset: str | None = None) -> str:
    """The name of the codec that reads `data`. Raises UnicodeError for binary data.

    `charset` is what a mail part or an HTTP header declares. A declaration in the bytes themselves, such as HTML's
    meta tag or XML's prolog, is read by chardet.
    """
    import chardet

    candidates = _candidates(charset)
    encoding = chardet.detect(
        data,
        max_bytes=max(len(data), 1),
        prefer_superset=True,
        compat_names=False,
        include_encodings=candidates,
        no_match_encoding=candidates[0] if candidates else "cp1252",
        empty_input_encoding=candidates[0] if candidates else "utf-8",
    )["encoding"]
    if encoding is None:
        raise UnicodeError("it holds binary data, not text")
    return encoding


def decode(data: bytes, charset: str | None = None) -> str:
    """Bytes in whatever encoding they were saved, as text with plain newlines."""
    text = data.decode(encoding_of(data, charset), "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode_names(names: list[bytes]) -> list[str]:
    """File names from one computer. They are judged together, since each alone is too short to tell."""
    import chardet

    found = chardet.detect(
        b"\n".join(names), compat_names=False, include_encodings=_NAME_ENCODINGS, no_match_encoding=None
    )
    return [name.decode(found["encoding"] or "cp437", "replace") for name in names]


def _candidates(charset: str | None) -> tuple[str, ...] | None:
    """The encodings that a declaration allows. None allows all: ASCII and unknown names say nothing."""
    from chardet.registry import lookup_encoding

    declared = lookup_encoding(charset) if charset else None
    if declared is None or declared == "ascii":
        return None
    return _MEANINGS.get(declared, (declared,))
