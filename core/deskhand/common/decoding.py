"""Bytes as text."""


def encoding_of(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=max(len(data), 1), prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnicodeError("it holds binary data, not text")
    return encoding


def decode(data: bytes) -> str:
    """Bytes in whatever encoding they were saved, as text with plain newlines."""
    return data.decode(encoding_of(data), "replace").replace("\r\n", "\n").replace("\r", "\n")
