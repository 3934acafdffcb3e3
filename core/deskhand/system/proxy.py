"""The proxy is set in the environment, which is where every HTTP library and child process looks for it."""

import os
from urllib.parse import quote, unquote, urlsplit

from deskhand.protocol.base import DeskhandError

NONE = "none"
_VARIABLES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
_SCHEMES = ("http", "https", "socks5", "socks5h")


def parse(text: str) -> tuple[str, str]:
    """The address without its password, and the password."""
    text = text.strip().replace("：", ":")
    if text.lower() in ("", NONE):
        return text.lower(), ""
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        scheme, host = "socks5" if parts.scheme == "socks" else parts.scheme, parts.netloc.rpartition("@")[2]
        if scheme in _SCHEMES and parts.hostname and parts.port != 0 and " " not in host:
            return f"{scheme}://{f'{parts.username}@' * bool(parts.username)}{host}", unquote(parts.password or "")
    except ValueError:
        pass
    raise DeskhandError(
        "input", "That is not a proxy's address.", "Write it as http://host:port or socks5://host:port."
    )


class ProxyEnvironment:
    def __init__(self) -> None:
        self._inherited: dict[str, str] | None = None

    def use(self, address: str, password: str = "", exceptions: str = "") -> None:
        """Without an address, all is put back as it was."""
        if self._inherited is None and not address:
            return
        current = {name: os.environ.pop(name) for name in list(os.environ) if name.lower() in _VARIABLES}
        inherited = current if self._inherited is None else self._inherited
        self._inherited = inherited if address else None
        url = address.replace("@", f":{quote(password, safe='')}@") if password else address
        hosts = (
            host.removeprefix("*") for host in exceptions.replace("，", ",").replace(";", ",").replace(",", " ").split()
        )
        direct = ",".join(filter(None, ("localhost", "127.0.0.1", "::1", *hosts)))
        own = {"no_proxy": "*"} if address == NONE else {"http_proxy": url, "https_proxy": url, "no_proxy": direct}
        os.environ.update(own | {name.upper(): value for name, value in own.items()} if address else inherited)
