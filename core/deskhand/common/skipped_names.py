"""The names of files and folders that are not read, whether they are in a folder or in an archive."""

import re

_DEPENDENCIES = {"node_modules", "bower_components", "site-packages", "__pycache__", "__MACOSX", "$RECYCLE.BIN"}
GENERATED_FOLDER_MARKERS = {"pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"}  # of an environment or a build cache
_LITTER = re.compile(r"^[.]|^~\$|^(thumbs\.db|desktop\.ini)$|(~|\.(tmp|part|crdownload|swp))$", re.IGNORECASE)
_KEY_FILE = re.compile(
    r"\.(pem|key|ppk|p12|pfx|p8|jks|keystore|kdbx|gpg|env|ovpn|tfvars|tfstate)$|^id_(rsa|dsa|ecdsa|ed25519)"
    r"|^\.?(env(\..*)?|netrc|npmrc|pypirc|pgpass|credentials)$"
    r"|^(credentials|secrets?|token|client_secret.*|service[-_]account.*)\.(json|ya?ml|toml|ini)$",
    re.IGNORECASE,
)


def is_key_file(name: str) -> bool:
    return bool(_KEY_FILE.search(name))


def is_litter(name: str) -> bool:
    return bool(_LITTER.search(name))


def is_skipped_name(name: str) -> bool:
    return name in _DEPENDENCIES or is_litter(name) or is_key_file(name)
