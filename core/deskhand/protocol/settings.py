"""Each setting, declared once with its type and default."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from deskhand.protocol.base import Command, Event, Value
from deskhand.protocol.guardrails import Amount, Personal, Price, Review, Rule
from deskhand.protocol.models import Endpoint

# The known values of `hub_url`, by id, in the order in which they are offered after a failed download.
SOURCES = {"huggingface": "", "mirror": "https://hf-mirror.com", "modelscope": "https://modelscope.cn"}
DOLLARS = "USD"
MIN_CONTEXT = 1024  # tokens


class Currency(Value):
    code: Annotated[str, Meta(pattern="^[A-Z]{3}$")] = DOLLARS
    per_dollar: Annotated[float, Meta(gt=0)] = 1  # by which listed prices are converted


class Settings(Value):
    model: str | None = None
    instructions: str = ""  # sent with every conversation
    mask_cloud: bool = True  # personal details and secrets go to cloud models as placeholders
    theme: Literal["system", "light", "dark"] = "system"
    language: Literal["system", "en", "zh_CN"] = "system"  # of the window
    notify: bool = True  # of what happens while the window is in the background
    close_to_tray: bool = False
    proxy: str = ""  # empty: the system's; "none"; or an address, whose password is in the keyring
    proxy_exceptions: str = ""
    local_context: Annotated[int, Meta(ge=1024, le=1_048_576)] = 8192  # tokens, for the built-in runtime and Ollama
    ollama_url: str = ""  # empty: OLLAMA_HOST, else Ollama's usual port
    hub_url: str = ""  # empty: HF_ENDPOINT, else Hugging Face
    idle_minutes: Annotated[float, Meta(gt=0, le=10_000)] = 15  # after which the built-in model is unloaded
    prompt_cache_gigabytes: Annotated[float, Meta(ge=0, le=1000)] = 4
    model_files: tuple[str, ...] = ()
    endpoints: tuple[Endpoint, ...] = ()
    folders: tuple[str, ...] = ()  # that the file tools may use
    web_search: Literal["", "searxng", "brave"] = ""
    web_search_url: str = ""
    skills_off: tuple[str, ...] = ()
    personal: Personal = Personal()
    rules: tuple[Rule, ...] = ()
    reviews: tuple[Review, ...] = ()
    hash_salt: str = ""  # made at first use, so that a hashed phone number cannot be found by trying them all
    told_of_masking: bool = False
    retries: Annotated[int, Meta(ge=0, le=10)] = 2
    fallback_model: str | None = None
    context_sizes: dict[str, Annotated[int, Meta(ge=MIN_CONTEXT)]] = {}  # by model, in place of the listed ones
    prices: dict[str, Price] = {}  # likewise
    monthly_cap: Amount = 0  # 0: none
    currency: Currency | None = Currency()  # of prices and cap. None: they date from when it was not asked for

    def from_dollars(self, amount: float) -> float:
        """In the user's currency, or 0 while that is not known."""
        return amount * self.currency.per_dollar if self.currency else 0


class GetSettings(Command[Settings]):
    pass


class ChangeSettings(Command[Settings]):
    changes: dict[str, Any]


class SettingsChanged(Event):
    settings: Settings
