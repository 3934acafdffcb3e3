"""Settings for a collection on S3-compatible storage."""

import os
import re

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Collection, Storage
from deskhand.settings.secrets import Secrets
from deskhand.system.http import checked_url, is_loopback


def checked(storage: Storage) -> Storage:
    if not re.fullmatch(r"s3://[\w.-]+(/[\w./-]*)?", url := storage.url.strip()):
        raise DeskhandError("input", f"“{storage.url}” is not an S3 address.", "Write it as s3://bucket/folder.")
    return Storage(url.rstrip("/"), storage.endpoint.strip() and checked_url(storage.endpoint), storage.region.strip())


def account(collection: Collection) -> str:
    return f"storage {collection.id}"


async def options(collection: Collection, secrets: Secrets) -> dict[str, str]:
    if not (storage := collection.storage):
        return {}
    access, _, secret = (await secrets.get(account(collection))).partition(":")
    found = {
        "region": storage.region or "us-east-1",
        "aws_access_key_id": access or os.environ.get("AWS_ACCESS_KEY_ID", ""),
        "aws_secret_access_key": secret or os.environ.get("AWS_SECRET_ACCESS_KEY", ""),
        "aws_session_token": "" if access else os.environ.get("AWS_SESSION_TOKEN", ""),
        "endpoint": storage.endpoint,
        "allow_http": str(storage.endpoint.startswith("http://")).lower(),
        "proxy_excludes": "*" if is_loopback(storage.endpoint) else "",
        "client_max_retries": "2",
        "client_retry_timeout": "20",
    }
    # Without keys, the S3 client would go looking for a cloud machine's metadata service.
    if not (found["aws_access_key_id"] and found["aws_secret_access_key"]):
        advice = "Enter them in the collection's settings, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        raise DeskhandError("key", f"There are no storage keys for “{collection.name}”.", advice)
    return {name: value for name, value in found.items() if value}
