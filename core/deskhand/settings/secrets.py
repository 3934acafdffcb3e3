"""Keys live in the OS keyring. Without one they last until Deskhand quits, and never touch a file."""

import asyncio
import contextlib

from deskhand.common.messages import message

SERVICE = "Deskhand"
MEMORY_ONLY = message(
    "secrets.memory_only", "No system keyring is available, so the key is kept in memory only until Deskhand quits."
)


class Secrets:
    def __init__(self) -> None:
        self._memory: dict[str, str] = {}
        # On Windows, keyring stores a secret by first moving the last one aside, so two at once could lose one.
        self._writing = asyncio.Lock()

    async def get(self, account: str) -> str:
        """Empty if there is none."""
        if account in self._memory:
            return self._memory[account]
        if secret := await asyncio.to_thread(_read, account):
            self._memory[account] = secret
        return self._memory.get(account, "")

    async def put(self, account: str, secret: str) -> bool:
        """Keep a secret. Returns whether it will outlast this run."""
        self._memory[account] = secret
        async with self._writing:
            return await asyncio.to_thread(_write, account, secret)

    async def delete(self, account: str) -> None:
        self._memory.pop(account, None)
        async with self._writing:
            await asyncio.to_thread(_delete, account)


# Back ends raise their own platform's errors as well as keyring's, hence the broad catches.


def keyring_name() -> str:
    """The keyring's name, or an empty string if there is none that keeps secrets safe."""
    import keyring

    with contextlib.suppress(Exception):
        backend = keyring.get_keyring()
        if backend.priority >= 1:  # below that are the plain-text files, and the back end that discards
            return str(backend.name)
    return ""


def _read(account: str) -> str | None:
    import keyring

    with contextlib.suppress(Exception):
        return keyring.get_password(SERVICE, account)
    return None


def _write(account: str, secret: str) -> bool:
    import keyring

    with contextlib.suppress(Exception):
        if keyring_name():
            keyring.set_password(SERVICE, account, secret)
            return True
    return False


def _delete(account: str) -> None:
    import keyring

    with contextlib.suppress(Exception):
        keyring.delete_password(SERVICE, account)
