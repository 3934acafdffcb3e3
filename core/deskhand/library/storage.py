"""Settings for a collection on S3-compatible storage."""

import os
import re

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Collection, Storage
from deskhand.settings.secrets import Secrets
from deskhand.system.http import checked_url, is_loopback


def checked(storage: Storage) -> Storage:
    url = storage.url.strip()
    if not re.fullmatch(r"s3://[\w.-]+(/[\w./-]*)?", url):
        raise DeskhandError(
            "input",
            message("library.not_s3", "“{url}” is not an S3 address.", url=storage.url),
            message("library.write_s3_address", "Write it as s3://bucket/folder."),
        )
    endpoint = checked_url(storage.endpoint) if storage.endpoint.strip() else ""
    return Storage(url=url.rstrip("/"), endpoint=endpoint, region=storage.region.strip())


async def save_keys(collection: Collection, secrets: Secrets, access_key: str, secret_key: str) -> bool:
    """Returns whether a keyring has them. Otherwise they last until Deskhand quits."""
    return await secrets.put(_account(collection), f"{access_key}:{secret_key}")


async def delete_keys(collection: Collection, secrets: Secrets) -> None:
    await secrets.delete(_account(collection))


async def options(collection: Collection, secrets: Secrets) -> dict[str, str]:
    """LanceDB's storage options. Empty for a collection on this machine."""
    storage = collection.storage
    if not storage:
        return {}
    saved = await secrets.get(_account(collection))
    access_key, _, secret_key = saved.partition(":")
    settings = {
        "region": storage.region or "us-east-1",
        "aws_access_key_id": access_key or os.environ.get("AWS_ACCESS_KEY_ID", ""),
        "aws_secret_access_key": secret_key or os.environ.get("AWS_SECRET_ACCESS_KEY", ""),
        "aws_session_token": "" if access_key else os.environ.get("AWS_SESSION_TOKEN", ""),
        "endpoint": storage.endpoint,
        "allow_http": str(storage.endpoint.startswith("http://")).lower(),
        "proxy_excludes": "*" if is_loopback(storage.endpoint) else "",
        "client_max_retries": "2",
        "client_retry_timeout": "20",
    }
    # Without keys, the S3 client would go looking for a cloud machine's metadata service.
    if not (settings["aws_access_key_id"] and settings["aws_secret_access_key"]):
        cause = message("library.no_storage_keys", "There are no storage keys for “{name}”.", name=collection.name)
        advice = message(
            "library.enter_storage_keys",
            "Enter them in the collection's settings, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
        )
        raise DeskhandError("key", cause, advice)
    return {name: value for name, value in settings.items() if value}


def _account(collection: Collection) -> str:
    return f"storage {collection.id}"
