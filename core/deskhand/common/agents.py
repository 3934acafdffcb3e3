"""Reading the fields of an agent's definition that may be written in two ways."""

from deskhand.protocol.agents import AgentSpec


def names(given: str | list[str]) -> list[str]:
    """A field that holds one node or several, as a list."""
    return [given] if isinstance(given, str) else given


def member_name(member: str | AgentSpec) -> str:
    return member if isinstance(member, str) else member.name
