"""Word documents and RTF."""

import zipfile
from pathlib import Path

from deskhand.documents import limits
from deskhand.documents.blocks import Block, Document, Source
from deskhand.documents.readers import embedded, markup, plain, safe_xml

_STYLES = "p[style-name='Title'] => h1:fresh\ncomment-reference => sup"


def read_docx(source: Source) -> Document:
    import mammoth

    with source.path.open("rb") as file:
        html = mammoth.convert_to_html(file, style_map=_STYLES, convert_image=lambda _: []).value
    html = html.replace(">↑</a>", "></a>")  # the arrows lead back from footnotes
    blocks = markup.parse(html).blocks + _margins_and_equations(source.path)
    return Document(blocks, scans=embedded.worth_reading(source.path, blocks))


def _margins_and_equations(path: Path) -> list[Block]:
    """Headers, footers and equations, which mammoth leaves out."""
    blocks = []
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.startswith(("word/header", "word/footer")) and name.endswith(".xml"):
                blocks += _distinct_texts(archive.read(name), "{*}p")
            elif name == "word/document.xml":
                xml = archive.read(name)
                if b"oMath" in xml:
                    blocks += _distinct_texts(xml, "{*}oMath")
    return blocks


def _distinct_texts(xml: bytes, tag: str) -> list[Block]:
    texts = ["".join(element.itertext("{*}t")) for element in safe_xml.parse(xml).iter(tag)]
    return [Block(text) for text in dict.fromkeys(texts)]


def read_rtf(source: Source) -> Document:
    from striprtf.striprtf import rtf_to_text

    # RTF is 7-bit, and names the code page of its escapes itself.
    text = rtf_to_text(limits.text_bytes(source.path).decode("latin-1"), errors="replace")
    # It writes a character beyond U+FFFF as two surrogates, which this joins.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Document(plain.paragraphs(text))
