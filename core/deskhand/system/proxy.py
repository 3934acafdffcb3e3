"""The proxy is set in the environment, which is where every HTTP library and child process looks for it."""

import contextlib
import os
import re
from urllib.parse import quote, unquote, urlsplit

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError

NONE = "none"  # the address that turns off even the system's proxy
_VARIABLES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
_SCHEMES = ("http", "https", "socks5", "socks5h")
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def parse(text: str) -> tuple[str, str]:
    """The address without its password, and the password."""
    text = text.strip().replace("：", ":")
    if text.lower() in ("", NONE):
        return text.lower(), ""
    with contextlib.suppress(ValueError):
        parts = urlsplit(text if "://" in text else f"http://{text}")
        scheme = "socks5" if parts.scheme == "socks" else parts.scheme
        user = f"{parts.username}@" if parts.username else ""
        _, _, host = parts.netloc.rpartition("@")
        if scheme in _SCHEMES and parts.hostname and parts.port != 0 and " " not in host:
            return f"{scheme}://{user}{host}", unquote(parts.password or "")
    raise DeskhandError(
        "input",
        message("proxy.not_an_address", "That is not a proxy's address."),
        message("proxy.address_form", "Write it as http://host:port or socks5://host:port."),
    )


class ProxyEnvironment:
    def __init__(self) -> None:
        self._inherited: dict[str, str] | None = None  # the variables that ours replace, while they do

    def use(self, address: str, password: str = "", exceptions: str = "") -> None:
        """Set the proxy's variables. Without an address, those that Deskhand was started with are put back."""
        if address:
            replaced = _remove_variables()
            if self._inherited is None:
                self._inherited = replaced
            for name, value in _variables(address, password, exceptions).items():
                os.environ[name] = value
                os.environ[name.upper()] = value
        elif self._inherited is not None:
            _remove_variables()
            os.environ.update(self._inherited)
            self._inherited = None


def _remove_variables() -> dict[str, str]:
    """Take the proxy's variables out of the environment, and return them."""
    names = [name for name in os.environ if name.lower() in _VARIABLES]
    return {name: os.environ.pop(name) for name in names}


def _variables(address: str, password: str, exceptions: str) -> dict[str, str]:
    if address == NONE:
        return {"no_proxy": "*"}
    url = address.replace("@", f":{quote(password, safe='')}@") if password else address
    hosts = [host.removeprefix("*") for host in re.split(r"[\s,;，]", exceptions)]
    direct = ",".join(host for host in (*_THIS_MACHINE, *hosts) if host)
    return {"http_proxy": url, "https_proxy": url, "no_proxy": direct}
