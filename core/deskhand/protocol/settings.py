"""Each setting, declared once with its type and default."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from deskhand.protocol.base import Command, Event, Value
from deskhand.protocol.models import Endpoint

HUB_MIRROR = "https://hf-mirror.com"


class Settings(Value):
    model: str | None = None
    instructions: str = ""  # sent with every conversation
    mask_cloud: bool = True  # personal details and secrets go to cloud models as placeholders
    theme: Literal["system", "light", "dark"] = "system"
    local_context: Annotated[int, Meta(ge=1024, le=1_048_576)] = 8192  # tokens, for the built-in runtime and Ollama
    ollama_url: str = ""  # empty: OLLAMA_HOST, else Ollama's usual port
    hub_url: str = ""  # empty: HF_ENDPOINT, else Hugging Face
    model_files: tuple[str, ...] = ()
    endpoints: tuple[Endpoint, ...] = ()


class GetSettings(Command[Settings]):
    pass


class ChangeSettings(Command[Settings]):
    changes: dict[str, Any]


class SettingsChanged(Event):
    settings: Settings
