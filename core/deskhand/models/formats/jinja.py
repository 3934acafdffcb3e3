"""Chat templates, rendered as Hugging Face's transformers does. They come with the model, so they run in a sandbox."""

import datetime
import json
import re
from typing import Any, NoReturn

import jinja2
from jinja2.ext import loopcontrols
from jinja2.sandbox import ImmutableSandboxedEnvironment

# These tags mark the assistant's text for training, and change nothing in what is rendered.
_GENERATION = re.compile(r"(\{%[-+]?\s*)generation(?=\s*[-+]?%\})")
_END_GENERATION = re.compile(r"(\{%[-+]?\s*)endgeneration(?=\s*[-+]?%\})")


class RenderError(Exception):
    """A template refused what it was given, or is broken."""


class ChatTemplate:
    def __init__(self, source: str) -> None:
        environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols])
        environment.filters["tojson"] = _to_json
        environment.globals.update(raise_exception=_raise_exception, strftime_now=strftime_now)
        source = _END_GENERATION.sub(r"\1endif", _GENERATION.sub(r"\1if true", source))
        try:
            self._template = environment.from_string(source)
        except jinja2.TemplateError as error:
            raise RenderError(str(error)) from error

    def render(self, **variables: object) -> str:
        try:
            return self._template.render(variables)
        except Exception as error:  # a template is a program, and can fail in any way
            raise RenderError(str(error)) from error


def strftime_now(pattern: str) -> str:
    return datetime.datetime.now().strftime(pattern)


def _to_json(
    value: Any,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Jinja's own filter sorts keys and escapes for HTML, which no model was trained on."""
    return json.dumps(value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys)


def _raise_exception(reason: str) -> NoReturn:
    raise RenderError(reason)
