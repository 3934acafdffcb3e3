"""Word documents and RTF."""

import zipfile
from pathlib import Path

import lxml.etree

from deskhand.documents.blocks import Block, Document
from deskhand.documents.readers import images, markup, plain, text_bytes

_STYLES = "p[style-name='Title'] => h1:fresh\ncomment-reference => sup"
SAFE_XML = lxml.etree.XMLParser(resolve_entities=False, huge_tree=True)


def read_docx(path: Path) -> Document:
    import mammoth

    with path.open("rb") as file:
        page = mammoth.convert_to_html(file, style_map=_STYLES, convert_image=lambda _: []).value
    blocks = markup.parse(page.replace(">↑</a>", "></a>")).blocks  # the arrows lead back from footnotes
    with zipfile.ZipFile(path) as archive:  # mammoth leaves out headers, footers and equations
        for name in archive.namelist():
            if name.startswith(("word/header", "word/footer")) and name.endswith(".xml"):
                blocks += _texts(archive.read(name), "{*}p")
            elif name == "word/document.xml" and b"oMath" in (data := archive.read(name)):
                blocks += _texts(data, "{*}oMath")
    return Document(blocks, scans=images.worth_reading(path, blocks))


def _texts(xml: bytes, tag: str) -> list[Block]:
    elements = lxml.etree.fromstring(xml, SAFE_XML).iter(tag)
    return [Block(text) for text in dict.fromkeys("".join(element.itertext("{*}t")) for element in elements)]


def read_rtf(path: Path) -> Document:
    from striprtf.striprtf import rtf_to_text

    # RTF is 7-bit, and names the code page of its escapes itself.
    text = rtf_to_text(text_bytes(path).decode("latin-1"), errors="replace")
    return Document(plain.paragraphs(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")))
