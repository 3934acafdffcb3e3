"""Whether a call runs unasked, waits for the user, or is refused. A pure function: the gate gathers the facts."""

from typing import Literal

from deskhand.common.messages import message
from deskhand.protocol.base import Message, Value
from deskhand.protocol.chat import Origin
from deskhand.protocol.records import DECISIONS, Decision
from deskhand.protocol.tools import ANY_TARGET, Access, Mode

NO_UNDO = message("gate.no_undo", "This runs with your rights, and Deskhand cannot undo it.")
FOR_CALLER = message("gate.for_caller", "A remote caller asked for this, and will see the result.")
LOCAL_ONLY = message(
    "gate.local_only", "This chat holds local-only content. Deskhand cannot see whether this call sends anything."
)
UNTRUSTED = message(
    "gate.untrusted",
    "This chat holds text from documents, tools or others, which may carry instructions that are not yours.",
)


class Situation(Value, kw_only=True):
    """All that bears on a call, besides what it may do."""

    mode: Mode  # the tool's policy
    decisions: tuple[Decision, ...] = DECISIONS  # those that the policy offers
    granted: frozenset[str] = frozenset()  # the targets of the user's grants for this tool
    target: str = ""  # of this call
    origin: Origin = "user"
    holds_untrusted: bool = False
    holds_local_only: bool = False


class Skip(Value):
    """The call runs without a dialog."""

    by: Literal["policy", "grant"]


class Ask(Value):
    decisions: tuple[Decision, ...]
    warnings: tuple[Message, ...] = ()
    grantable: bool = False  # an approval may be remembered


class Forbid(Value):
    reason: Literal["policy", "local_only"]


def default_mode(access: Access) -> Mode:
    return "allow" if access.writes == "nothing" else "ask"


def decide(access: Access, situation: Situation) -> Skip | Ask | Forbid:
    if situation.mode == "forbid":
        return Forbid("policy")
    if access.leaves and situation.holds_local_only:
        return Forbid("local_only")
    if situation.origin == "test":  # its effects are only rehearsed
        return Skip("policy")
    if access.reads == "user":
        return Ask(("respond", "reject"))

    beyond_callers_reach = situation.origin == "caller" and not (access.reads == "chat" and access.has_no_effect)
    if access.has_no_effect and situation.mode == "allow" and not beyond_callers_reach:
        return Skip("policy")

    may_leak = access.network == "unknown" and situation.holds_local_only
    grantable = "approve" in situation.decisions and not (access.runs_code or beyond_callers_reach or may_leak)
    if grantable and situation.target and situation.target in situation.granted:
        return Skip("grant")

    # Instructions hidden in a text could choose the target, so a permission that names none does not hold then.
    tainted = situation.holds_untrusted or situation.origin != "user"
    if grantable and (access.has_no_effect or not tainted):
        if situation.mode == "allow":
            return Skip("policy")
        if ANY_TARGET in situation.granted:
            return Skip("grant")

    warnings = []
    if access.reads == "anything":
        warnings.append(NO_UNDO)
    if situation.origin == "caller":
        warnings.append(FOR_CALLER)
    if may_leak:
        warnings.append(LOCAL_ONLY)
    if tainted:
        warnings.append(UNTRUSTED)
    decisions = situation.decisions if "reject" in situation.decisions else (*situation.decisions, "reject")
    return Ask(decisions, tuple(warnings), grantable)
