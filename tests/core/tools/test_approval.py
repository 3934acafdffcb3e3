import itertools
import typing

import pytest
from msgspec.structs import replace

from deskhand.protocol.chat import Origin
from deskhand.protocol.tools import WITHIN_CHAT, Access, Mode
from deskhand.tools import approval, code
from deskhand.tools.approval import Ask, Forbid, Situation, Skip, decide

SEARCH = WITHIN_CHAT
READ_FILE = Access(reads="folders", writes="nothing", network="never")
WRITE_FILE = Access(reads="folders", writes="folders", network="never")
FETCH = Access(reads="chat", writes="remote", network="always")
MCP_TOOL = Access(reads="anything", writes="anything", network="unknown")
MCP_LOOKUP = Access(reads="anything", writes="nothing", network="always")

ALLOWED = Situation(mode="allow")
ASKED = Situation(mode="ask", target="a")
TARGET_GRANTED = replace(ASKED, granted=frozenset({"a"}))
TOOL_GRANTED = replace(ASKED, granted=frozenset({"*"}))


def every_situation():
    modes = typing.get_args(Mode)
    origins = typing.get_args(Origin)
    grants = (frozenset(), frozenset({"a"}), frozenset({"b"}), frozenset({"*"}))
    for mode, origin, granted, untrusted, local_only in itertools.product(
        modes, origins, grants, (False, True), (False, True)
    ):
        yield Situation(
            mode=mode,
            origin=origin,
            granted=granted,
            target="a",
            holds_untrusted=untrusted,
            holds_local_only=local_only,
        )


@pytest.mark.parametrize(
    ("access", "situation", "expected"),
    [
        (SEARCH, replace(ALLOWED, holds_untrusted=True, holds_local_only=True), Skip("policy")),
        (SEARCH, replace(ALLOWED, origin="caller"), Skip("policy")),
        (READ_FILE, replace(ALLOWED, origin="trigger"), Skip("policy")),
        (WRITE_FILE, ALLOWED, Skip("policy")),
        (WRITE_FILE, TOOL_GRANTED, Skip("grant")),
        (WRITE_FILE, replace(TARGET_GRANTED, holds_untrusted=True), Skip("grant")),
        (MCP_LOOKUP, ALLOWED, Skip("policy")),
        (SEARCH, Situation(mode="forbid"), Forbid("policy")),
        (FETCH, replace(TARGET_GRANTED, holds_local_only=True), Forbid("local_only")),
        (Access(reads="user", writes="nothing", network="never"), ALLOWED, Ask(("respond", "reject"))),
        (WRITE_FILE, replace(TARGET_GRANTED, decisions=("edit",)), Ask(("edit", "reject"))),
    ],
)
def test_verdicts(access, situation, expected):
    assert decide(access, situation) == expected


@pytest.mark.parametrize(
    ("access", "situation", "warnings", "grantable"),
    [
        (WRITE_FILE, ASKED, (), True),
        (WRITE_FILE, replace(TARGET_GRANTED, target="b"), (), True),
        (WRITE_FILE, replace(TOOL_GRANTED, holds_untrusted=True), (approval.UNTRUSTED,), True),
        (MCP_LOOKUP, replace(ALLOWED, holds_untrusted=True), (approval.NO_UNDO, approval.UNTRUSTED), True),
        (READ_FILE, replace(ALLOWED, origin="caller"), (approval.FOR_CALLER, approval.UNTRUSTED), False),
        (MCP_TOOL, replace(TARGET_GRANTED, holds_local_only=True), (approval.NO_UNDO, approval.LOCAL_ONLY), False),
    ],
)
def test_what_the_dialog_says_and_offers(access, situation, warnings, grantable):
    verdict = decide(access, situation)
    assert (verdict.warnings, verdict.grantable) == (warnings, grantable)


def test_the_safety_rules_hold_in_every_situation():
    for situation in every_situation():
        if situation.origin == "test":  # there the gate only rehearses effects
            continue
        assert not isinstance(decide(code.ACCESS, situation), Skip)
        for access in (WRITE_FILE, FETCH, MCP_TOOL):
            if isinstance(decide(access, situation), Skip):
                is_clean = situation.origin == "user" and not situation.holds_untrusted
                allowed_broadly = situation.mode == "allow" or "*" in situation.granted
                assert "a" in situation.granted or (allowed_broadly and is_clean)
                assert situation.mode != "forbid"
                assert situation.origin != "caller"
                assert access.network == "never" or not situation.holds_local_only
