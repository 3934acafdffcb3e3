"""What the user has allowed in advance: a policy for each tool, and grants."""

import time

from msgspec.structs import replace

from deskhand.protocol.tools import Grant, Policy
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.tools.tool import Tool


class Permissions:
    def __init__(self, database: Database) -> None:
        self.policies, self.grants = Items(database, "policy", Policy), Items(database, "grant", Grant)

    async def policy(self, tool: Tool) -> Policy:
        return in_force(tool, await self.policies.get(tool.name))

    async def grant(self, tool: str, target: str, definition: str) -> None:
        grant = Grant(tool, target, definition, time.time())
        await self.grants.put(grant.key, grant)

    async def granted(self, tool: Tool, target: str) -> bool:
        grant = await self.grants.get(Grant(tool.name, target, "", 0).key)
        return grant is not None and grant.definition == tool.definition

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
    if stored is None:
        return Policy(tool.name, "allow" if tool.effect in ("none", "lookup") else "ask")
    if stored.mode == "allow" and (stored.definition != tool.definition or tool.effect == "run"):
        return replace(stored, mode="ask")
    return stored
