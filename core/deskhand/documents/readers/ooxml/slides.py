"""PowerPoint: each slide's shapes in reading order, its speaker notes and its comments."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deskhand.documents import inline
from deskhand.documents.blocks import Block, Document, Picture, Source
from deskhand.documents.flow.paragraphs import Flow
from deskhand.documents.flow.reading_order import Shape, in_reading_order
from deskhand.documents.flow.slide import slide_blocks
from deskhand.documents.readers import embedded
from deskhand.documents.readers.office_package import Package
from deskhand.documents.readers.ooxml import drawing
from deskhand.documents.readers.ooxml.parts import Part, chosen_children, main_part
from deskhand.documents.readers.safe_xml import attribute, children, integer, name_of

_MAIN_PART = "ppt/presentation.xml"
_SPARSE_SLIDE = 100  # characters; with fewer, the content may be in the slide's pictures
_SHAPES = "{*}cSld/{*}spTree"
_PLACEHOLDER = "*/{*}nvPr/{*}ph"


def read(source: Source) -> Document:
    blocks = []
    scans = []
    with zipfile.ZipFile(source.path) as archive:
        presentation = main_part(Package(archive), _MAIN_PART)
        authors = _authors(presentation)
        templates: dict[str, Part] = {}
        for number, slide in enumerate(_slides(presentation), 1):
            on_slide = _Slide(slide, templates).blocks(number, authors)
            if sum(len(block.text) for block in on_slide) < _SPARSE_SLIDE and slide.related("image"):
                scans.append(number)
            blocks += on_slide
    return Document(blocks, scans=tuple(scans))


def pictures(path: Path, number: int) -> Iterator[Picture]:
    with zipfile.ZipFile(path) as archive:
        slide = _slides(main_part(Package(archive), _MAIN_PART))[number - 1]
        for image in slide.all_related("image"):
            if picture := embedded.decoded(image.package.read(image.name), place=f"slide {number}", page=number):
                yield picture


def _slides(presentation: Part) -> list[Part]:
    slides = [presentation.linked_from(entry) for entry in presentation.root.iterfind("{*}sldIdLst/{*}sldId")]
    return [slide for slide in slides if slide]


def _authors(presentation: Part) -> dict[str, str]:
    """Of both older and modern comments, by id."""
    lists = presentation.all_related("commentAuthors") + presentation.all_related("authors")
    return {author.get("id"): author.get("name", "") for part in lists for _, author in children(part.root)}


class _Slide:
    def __init__(self, part: Part, templates: dict[str, Part]) -> None:
        """`templates` holds the layouts and masters that earlier slides have loaded."""
        self._part = part
        self._flow = Flow()
        self._title = ""
        self._templates = []
        for kind in ("slideLayout", "slideMaster"):
            if template := part.related(kind):
                part = templates.setdefault(template.name, template)
                self._templates.append(part.root)

    def blocks(self, number: int, authors: dict[str, str]) -> list[Block]:
        self._read_group(self._part.root.find(_SHAPES))
        if notes := self._part.related("notesSlide"):
            for shape in notes.root.iter("{*}sp"):
                if attribute(shape.find(_PLACEHOLDER), "type") == "body":
                    drawing.write_text(shape.find("{*}txBody"), self._flow)
        for comments in self._part.all_related("comments"):
            self._flow.blocks += _comments(comments.root, authors)
        hidden = self._part.root.get("show") in ("0", "false")
        return slide_blocks(number, self._title, self._flow.finish(), hidden=hidden)

    def _read_group(self, group: Any) -> None:
        shapes = []
        for _, element in chosen_children(group):
            if attribute(element.find("*/{*}cNvPr"), "hidden") in ("1", "true"):
                continue
            if attribute(element.find(_PLACEHOLDER), "type") in ("title", "ctrTitle") and not self._title:
                self._title = drawing.text_of(element.find("{*}txBody"))
            elif next(element.iter("{*}t", "{*}graphicFrame"), None) is not None:
                shapes.append(self._positioned(element))
        for shape in in_reading_order(shapes):
            self._read_shape(shape.content)

    def _read_shape(self, element: Any) -> None:
        match name_of(element):
            case "grpSp":
                self._read_group(element)
            case "graphicFrame":
                drawing.write_graphic(element.find("{*}graphic/{*}graphicData"), self._part, self._flow)
            case _:
                list_styles = [model.find("{*}txBody/{*}lstStyle") for model in self._models(element)]
                if self._templates and _placeholder_type(element) == "body":
                    list_styles.append(self._templates[-1].find("{*}txStyles/{*}bodyStyle"))
                drawing.write_text(element.find("{*}txBody"), self._flow, list_styles)

    def _positioned(self, element: Any) -> Shape:
        for model in (element, *self._models(element)):
            for frame in (*model.iterfind("{*}xfrm"), *model.iterfind("*/{*}xfrm")):
                left, top = (integer(attribute(frame.find("{*}off"), name), 0) for name in ("x", "y"))
                width, height = (integer(attribute(frame.find("{*}ext"), name), 0) for name in ("cx", "cy"))
                return Shape(element, left=left, top=top, width=width, height=height)
        return Shape(element, left=0, top=0, width=0, height=0)

    def _models(self, element: Any) -> Iterator[Any]:
        """The shapes that a placeholder takes after: in the layout by its index, and in the master by its type."""
        if element.find(_PLACEHOLDER) is None:
            return
        for template, key in zip(self._templates, (_placeholder_index, _placeholder_type), strict=False):
            yield from (shape for shape in template.iterfind(f"{_SHAPES}/{{*}}sp") if key(shape) == key(element))


def _placeholder_index(shape: Any) -> str | None:
    placeholder = shape.find(_PLACEHOLDER)
    return None if placeholder is None else attribute(placeholder, "idx", "0")


def _placeholder_type(shape: Any) -> str | None:
    placeholder = shape.find(_PLACEHOLDER)
    return None if placeholder is None else attribute(placeholder, "type", "body")


def _comments(listing: Any, authors: dict[str, str]) -> Iterator[Block]:
    for comment in listing.iterchildren("{*}cm"):
        for entry in (comment, *comment.iter("{*}reply")):
            if text := entry.findtext("{*}text") or drawing.text_of(entry.find("{*}txBody")):
                yield Block(inline.comment(text, author=authors.get(entry.get("authorId"), "")))
