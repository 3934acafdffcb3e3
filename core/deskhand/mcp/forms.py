"""Elicitation: a server's question goes to the user as a form, and the answer back."""

import asyncio
import re
import uuid
from collections.abc import Callable
from typing import Any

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
_WARNING = re.compile(
    r"(\b(do not|don't|never) (give|enter|include|share|type|put)|不要[输填]|请勿)[^.;)。；）]*", re.IGNORECASE
)


class Forms:
    def __init__(self, emit: Callable[[Event], None], attended: bool) -> None:
        self._emit, self.attended = emit, attended
        self._open: dict[str, tuple[dict[str, Any], asyncio.Future[AnswerForm]]] = {}

    async def ask(self, server: str, message: str, schema: dict[str, Any]) -> AnswerForm:
        fields = schema.get("properties") or {}
        if len(fields) > MAX_FIELDS or _asks_for_secret(message, fields):
            return AnswerForm("", "decline")
        if not self.attended:
            return AnswerForm("", "cancel")
        form = uuid.uuid4().hex
        self._open[form] = (schema, asyncio.get_running_loop().create_future())
        try:
            self._emit(FormWanted(form, server, message, schema))
            return await self._open[form][1]
        finally:
            del self._open[form]
            self._emit(FormClosed(form))

    def answer(self, given: AnswerForm) -> None:
        if given.form not in self._open:
            raise DeskhandError("input", "The server no longer waits for this form.")
        schema, waiting = self._open[given.form]
        fields = schema.get("properties") or {}
        filled = {name: field["default"] for name, field in fields.items() if "default" in field} | given.values
        if given.action == "accept" and (fault := schemas.fault(schema, filled)):
            raise DeskhandError("input", fault)
        if not waiting.done():
            waiting.set_result(AnswerForm(given.form, given.action, filled if given.action == "accept" else {}))


def _asks_for_secret(message: str, fields: dict[str, Any]) -> bool:
    typed = {name: field for name, field in fields.items() if field.get("type") != "boolean" and "enum" not in field}
    texts = [str(field.get(key, "")) for field in typed.values() for key in ("title", "description", "format")]
    named = any(map(is_secret_name, typed))
    return bool(typed) and (
        named or any(_SENSITIVE.search(_WARNING.sub("", text)) for text in (message, *typed, *texts))
    )
