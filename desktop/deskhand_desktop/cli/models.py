"""The models command."""

import argparse

from msgspec.structs import asdict

from deskhand.engine import Engine
from deskhand.protocol import model_store, models
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.model_facts import DescribeModels
from deskhand.protocol.model_store import CatalogModel, ModelFile
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.settings import SOURCES, GetSettings
from deskhand_desktop.cli.arguments import Commands, add_command
from deskhand_desktop.cli.output import ProgressLine, show, show_json
from deskhand_desktop.wording import (
    MEGABYTE,
    count,
    download_size_text,
    fit_text,
    hardware_text,
    price_text,
    report_text,
    size_text,
)


def add_commands(commands: Commands) -> None:
    summary = "Choose, get and size up models. Alone, shows the catalog."
    catalog = add_command(commands, "models", show_catalog, summary, json=True)
    group = catalog.add_subparsers(metavar="ACTION")
    source_help = f"{', '.join(SOURCES)}, or a hub's address"

    add_command(group, "list", list_models, "List your models, and the files of Ollama and LM Studio.", json=True)

    command = add_command(group, "fit", estimate_memory, "Estimate the memory that a GGUF file needs.", json=True)
    command.add_argument("path", metavar="GGUF")
    command.add_argument("--context", type=int, metavar="N", help="the size in Settings by default")

    summary = "List a repository's GGUF files, and whether they fit."
    command = add_command(group, "show", show_repository, summary, json=True)
    command.add_argument("name", metavar="REPOSITORY")
    command.add_argument("--source", help=source_help)

    command = add_command(group, "get", download, "Download a model, and make it the default.")
    command.add_argument(
        "name", nargs="?", default="", metavar="NAME", help="in the catalog, a repository, an address, or ollama:NAME"
    )
    command.add_argument("--quantisation", "--quantization", metavar="LABEL", help="the recommended one by default")
    command.add_argument("--source", help=source_help)

    command = add_command(group, "use", make_default, "Make a model or a GGUF file the default.")
    command.add_argument("name", metavar="MODEL")

    summary = "Take a model or a provider off the list, or delete a model from Ollama."
    command = add_command(group, "remove", remove, summary)
    command.add_argument("name", metavar="NAME")

    command = add_command(group, "refresh", refresh, "Ask the providers for their models again.")
    command.add_argument("name", nargs="?", metavar="PROVIDER", help="all of them by default")

    summary = "Try the streaming, tools and context size of a model on Ollama or an endpoint."
    command = add_command(group, "test", test_endpoint, summary, json=True)
    command.add_argument("name", nargs="?", metavar="MODEL")


def _describe(model: CatalogModel, *, recommended: bool = False) -> None:
    name = f"{model.name} (recommended)" if recommended else model.name
    facts = (model.job, *model.capabilities, model.licence)
    show(f"{name}: " + ", ".join(fact for fact in facts if fact))
    for index, file in enumerate(model.files):
        mark = "*" if index == model.best else " "
        show(f"  {mark} {file.label:12}{download_size_text(model, file):>14}  {fit_text(file.fit) or model.repository}")


def _hub_url(arguments: argparse.Namespace) -> str | None:
    """The address that --source stands for. None leaves it to Settings."""
    source: str | None = arguments.source
    return None if source is None else SOURCES.get(source.lower(), source)


async def show_catalog(engine: Engine, arguments: argparse.Namespace) -> int:
    offers = await engine.call(model_store.ListOffers())
    if arguments.json:
        show_json(offers)
        return 0
    show(f"{hardware_text(offers.hardware)}\n{offers.gpu_use}\nFor a context of {offers.context:,} tokens:\n")
    for model in offers.catalog:
        _describe(model, recommended=model == offers.recommended)
    return 0


async def list_models(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(models.RefreshStaleEndpoints())
    overview = await engine.call(models.ListModels())
    facts = await engine.call(DescribeModels(tuple(model.id for model in overview.models)))
    files = await engine.call(model_store.FindModelFiles())
    if arguments.json:
        show_json({"models": overview.models, "default": overview.default, "found": files, "facts": facts})
        return 0
    currency = (await engine.call(GetSettings())).currency
    for model in overview.models:
        mark = "*" if model == overview.default else " "
        details = [model.provider, "local" if model.local else "cloud"]
        if size := facts[model.id].context:
            details.append(f"{size:,} tokens")
        if price := price_text(facts[model.id], currency):
            details.append(f"{price} a million in / out")
        show(f"{mark} {model.name} ({', '.join(details)})")
    for file in files:
        show(f"  {file.name} (a file of {file.program}): {file.path}")
    return 0


async def estimate_memory(engine: Engine, arguments: argparse.Namespace) -> int:
    fit = await engine.call(model_store.FitModel(arguments.path, arguments.context))
    if arguments.json:
        show_json(asdict(fit) | {"fits": fit.verdict != "too_large"})
    else:
        show(f"Weights {size_text(fit.weights_bytes)}, cache {size_text(fit.cache_bytes)}. {fit_text(fit)}.")
    return 0


async def show_repository(engine: Engine, arguments: argparse.Namespace) -> int:
    model = await engine.call(model_store.InspectRepository(arguments.name, _hub_url(arguments)))
    if arguments.json:
        show_json(model)
    else:
        _describe(model)
    return 0


async def download(engine: Engine, arguments: argparse.Namespace) -> int:
    progress = ProgressLine()

    def on_event(event: Event) -> None:
        if isinstance(event, model_store.DownloadProgress):
            progress.update(f"{event.done // MEGABYTE:,} of {event.total // MEGABYTE:,} MB")

    engine.subscribe(on_event)
    name = arguments.name.strip()
    if name.startswith("ollama:"):
        ready = await engine.call(models.PullOllamaModel(name))
    else:
        ready = await _download_from_hub(engine, name, arguments.quantisation, _hub_url(arguments))
    progress.clear()
    show(f"{ready.name} is ready.")
    return 0


async def _download_from_hub(engine: Engine, name: str, quantisation: str | None, hub_url: str | None) -> ModelInfo:
    model = await _find_offer(engine, name, hub_url)
    file = _file_labelled(model, quantisation or model.files[model.best].label)
    projector = model.projector.name if model.projector else ""
    return await engine.call(
        model_store.DownloadModel(model.repository, file.name, projector=projector, source=hub_url)
    )


async def _find_offer(engine: Engine, name: str, hub_url: str | None) -> CatalogModel:
    """The files of the catalog's model of that name, or else of that repository. By default the recommended one's."""
    offers = await engine.call(model_store.ListOffers())
    repositories = {model.name.casefold(): model.repository for model in offers.catalog}
    repository = repositories.get(name.casefold(), name) or offers.recommended.repository
    return await engine.call(model_store.InspectRepository(repository, hub_url))


def _file_labelled(model: CatalogModel, label: str) -> ModelFile:
    for file in model.files:
        if file.label.casefold() == label.casefold():
            return file
    labels = ", ".join(file.label for file in model.files)
    raise DeskhandError("input", f"{model.name} comes as: {labels}.")


async def make_default(engine: Engine, arguments: argparse.Namespace) -> int:
    model = await engine.call(models.FindModel(arguments.name))
    if model.id.startswith("builtin:"):
        await engine.call(models.AddModelFile(model.id.removeprefix("builtin:")))
    else:
        await engine.call(models.ChooseModel(model.id))
    return 0


async def refresh(engine: Engine, arguments: argparse.Namespace) -> int:
    for name in [arguments.name] if arguments.name else await _provider_names(engine):
        show(f"{name} has {count(await engine.call(models.RefreshEndpoint(name)), 'model')}.")
    return 0


async def _provider_names(engine: Engine) -> list[str]:
    settings = await engine.call(GetSettings())
    return [endpoint.name for endpoint in settings.endpoints]


async def remove(engine: Engine, arguments: argparse.Namespace) -> int:
    if arguments.name in await _provider_names(engine):
        await engine.call(models.ForgetEndpoint(arguments.name))
        return 0
    model = await engine.call(models.FindModel(arguments.name))
    if model.id.startswith("ollama:"):
        await engine.call(models.DeleteOllamaModel(model.id))
    else:
        await engine.call(models.ForgetModel(model.id))
    return 0


async def test_endpoint(engine: Engine, arguments: argparse.Namespace) -> int:
    report = await engine.call(models.TestModel(arguments.name))
    if arguments.json:
        show_json(report)
    else:
        show(report_text(report))
    return 0
