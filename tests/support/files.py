"""Documents that tests make for themselves."""

import io
import zipfile
from html import escape

import pymupdf

LEASE = [
    "The tenant pays a monthly rent of 1,450 euros on the first day of each month.",
    "Either party may end the lease with a notice period of three months.",
    "宠物饲养须事先取得房东的书面同意，押金为两个月的租金。",
]


def write(folder, **texts):
    """A name ends in its suffix after the last underscore: notes_txt is notes.txt."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(text, "utf-8")
    return folder


def _typeset(page, text):
    page.insert_textbox((72, 200, 540, 760), text, fontname="helv" if text.isascii() else "china-s", fontsize=13)


def picture(text):
    with pymupdf.open() as document:
        page = document.new_page()
        _typeset(page, text)
        return page.get_pixmap(dpi=110).tobytes("png")


def pdf(path, pages, scanned=(), outline=(), turned=0, **options):
    """`scanned` lists the page numbers that are only a picture of their text."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with pymupdf.open() as document:
        for number, text in enumerate(pages, 1):
            page = document.new_page()
            if number in scanned:
                page.insert_image(page.rect, stream=picture(text), rotate=turned)
            else:
                _typeset(page, text)
        document.set_toc(list(outline))
        document.save(path, **options)
    return path


def zipped(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return path


def docx(path, heading, text, rows, media=()):
    def paragraph(content, style=""):
        return f"<w:p><w:pPr>{style}</w:pPr><w:r><w:t>{escape(content)}</w:t></w:r></w:p>"

    def table_row(cells):
        content = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells)
        return f"<w:tr>{content}</w:tr>"

    table = "".join(map(table_row, rows))
    body = paragraph(heading, '<w:pStyle w:val="Heading1"/>') + paragraph(text) + f"<w:tbl>{table}</w:tbl>"
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    entries = {
        "word/document.xml": f"<w:document {namespace}><w:body>{body}</w:body></w:document>",
        "word/header1.xml": f"<w:hdr {namespace}>{paragraph('Harbour Estates letterhead')}</w:hdr>",
    }
    return zipped(path, entries | {f"word/media/image{n}.png": data for n, data in enumerate(media)})


def pptx(path, slides):
    """Each slide is a title and a text, or a title and a picture."""
    from pptx import Presentation

    deck = Presentation()
    for title, content in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
        if isinstance(content, bytes):
            slide.shapes.add_picture(io.BytesIO(content), 0, 0)
        else:
            slide.placeholders[1].text = content
    deck.save(path)
    return path


def xlsx(path, **sheets):
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def holding(folder, text):
    """The files under a folder whose bytes contain a text."""
    return [path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]
