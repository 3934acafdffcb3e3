"""Elicitation: a server's question goes to the user as a form, and the answer back."""

import asyncio
import re
import uuid
from collections.abc import Callable
from typing import Any, NamedTuple

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.tools import AnswerForm, FormClosed, FormWanted
from deskhand.system import schemas
from deskhand.system.text import is_secret_name

MAX_FIELDS = 100
_SENSITIVE = re.compile(
    r"pass(word|phrase|code)|(api|access|private|secret|ssh|licen[cs]e)[ _-]?(key|token)|\bsecret\b|\bpin\b|\bcv[vc]\b"
    r"|(auth\w*|bearer|session) token|(one.time|verification|2fa) code|card number|密码|密碼|密钥|口令|令牌|验证码",
    re.IGNORECASE,
)
# As in "Never enter your password here", which names a secret without asking for it.
_WARNING = re.compile(
    r"(\b(do not|don't|never) (give|enter|include|share|type|put)|不要[输填]|请勿)[^.;)。；）]*", re.IGNORECASE
)


class _OpenForm(NamedTuple):
    schema: dict[str, Any]
    answer: asyncio.Future[AnswerForm]


class Forms:
    def __init__(self, emit: Callable[[Event], None], attended: bool) -> None:
        self.attended = attended  # whether there is a user to ask
        self._emit = emit
        self._open: dict[str, _OpenForm] = {}

    async def ask(self, server: str, question: str, schema: dict[str, Any]) -> AnswerForm:
        """The user's answer. A form that asks for a secret is declined unseen."""
        fields = schema.get("properties") or {}
        if len(fields) > MAX_FIELDS or _asks_for_secret(question, fields):
            return AnswerForm(form="", action="decline")
        if not self.attended:
            return AnswerForm(form="", action="cancel")
        form_id = uuid.uuid4().hex
        form = _OpenForm(schema, asyncio.get_running_loop().create_future())
        self._open[form_id] = form
        try:
            self._emit(FormWanted(form=form_id, server=server, message=question, schema=schema))
            return await form.answer
        finally:
            del self._open[form_id]
            self._emit(FormClosed(form_id))

    def answer(self, given: AnswerForm) -> None:
        form = self._open.get(given.form)
        if not form:
            raise DeskhandError("input", message("mcp.form_closed", "The server no longer waits for this form."))
        values = {}
        if given.action == "accept":
            values = _defaults(form.schema) | given.values
            if fault := schemas.fault(form.schema, values):
                raise DeskhandError("input", fault)
        if not form.answer.done():
            form.answer.set_result(AnswerForm(given.form, given.action, values))


def _defaults(schema: dict[str, Any]) -> dict[str, Any]:
    fields = schema.get("properties") or {}
    return {name: field["default"] for name, field in fields.items() if "default" in field}


def _asks_for_secret(question: str, fields: dict[str, Any]) -> bool:
    """Only a field that is typed into can take a secret: a tick box or a choice cannot."""
    typed = {name: field for name, field in fields.items() if field.get("type") != "boolean" and "enum" not in field}
    if not typed:
        return False
    if any(is_secret_name(name) for name in typed):
        return True
    texts = [question, *typed]
    for field in typed.values():
        texts += [str(field.get(key, "")) for key in ("title", "description", "format")]
    return any(_SENSITIVE.search(_WARNING.sub("", text)) for text in texts)
