"""What the user has allowed in advance: a policy for each tool, and grants."""

import time

from msgspec.structs import replace

from deskhand.protocol.tools import Grant, Policy
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.tools.approval import default_mode
from deskhand.tools.tool import Tool


class Permissions:
    def __init__(self, database: Database) -> None:
        self.policies = Items(database, "policy", Policy)
        self.grants = Items(database, "grant", Grant)

    async def policy(self, tool: Tool) -> Policy:
        return in_force(tool, await self.policies.get(tool.name))

    async def grant(self, tool: str, target: str, definition: str) -> None:
        grant = Grant(tool, target, definition, time.time())
        await self.grants.put(grant.key, grant)

    async def granted_targets(self, tool: Tool) -> frozenset[str]:
        grants = await self.grants.all()
        return frozenset(
            grant.target for grant in grants.values() if grant.tool == tool.name and grant.definition == tool.definition
        )

    async def drop_lapsed(self, tools: dict[str, Tool]) -> tuple[Grant, ...]:
        """Returns the grants that are left. Those of a server that is not running stay."""
        left = []
        for key, grant in (await self.grants.all()).items():
            if grant.tool in tools and tools[grant.tool].definition != grant.definition:
                await self.grants.delete(key)
            else:
                left.append(grant)
        return tuple(left)


def in_force(tool: Tool, stored: Policy | None) -> Policy:
    """The user's policy or the default. "Allow" lapses when the tool changes, and never holds for code."""
    if stored is None:
        return Policy(tool.name, default_mode(tool.access))
    if stored.mode == "allow" and (stored.definition != tool.definition or tool.access.runs_code):
        return replace(stored, mode="ask")
    return stored
