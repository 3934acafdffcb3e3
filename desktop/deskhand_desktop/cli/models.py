"""models."""

import argparse

import msgspec

from deskhand.engine import Engine
from deskhand.protocol import models
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.models import CatalogModel
from deskhand.protocol.settings import SOURCES
from deskhand_desktop.cli.output import Commands, ProgressLine, add_command, show, show_json
from deskhand_desktop.wording import fit_text, hardware_text, report_text, size_text

_SOURCES = dict(zip(("huggingface", "mirror", "modelscope"), SOURCES.values(), strict=True))


def add_commands(commands: Commands) -> None:
    top = add_command(commands, "models", catalog, "Choose, get and size up models. Alone, shows the catalog.", "json")
    group = top.add_subparsers(metavar="ACTION")
    add_command(group, "list", list_models, "List your models, and the files of Ollama and LM Studio.", "json")
    fit = add_command(group, "fit", estimate, "Estimate the memory that a GGUF file needs.", "json")
    fit.add_argument("path", metavar="GGUF")
    fit.add_argument("--context", type=int, metavar="N", help="the size in Settings by default")
    files = add_command(group, "show", show_repository, "List a repository's GGUF files, and whether they fit.", "json")
    get = add_command(group, "get", download, "Download a model, and make it the default.")
    get.add_argument(
        "name", nargs="?", default="", metavar="NAME", help="in the catalog, a repository, an address, or ollama:NAME"
    )
    get.add_argument("--quantisation", "--quantization", metavar="LABEL", help="the recommended one by default")
    files.add_argument("name", metavar="REPOSITORY")
    for command in (files, get):
        command.add_argument("--source", help=f"{', '.join(_SOURCES)}, or a hub's address")
    actions = {
        "use": (use, "Make a model or a GGUF file the default."),
        "remove": (remove, "Take a model off the list, or delete it from Ollama."),
    }
    for name, (handler, summary) in actions.items():
        add_command(group, name, handler, summary).add_argument("name", metavar="MODEL")
    add_command(group, "test", test, "Try an endpoint's streaming, tools and context size.", "json").add_argument(
        "name", nargs="?", metavar="MODEL"
    )


def _describe(model: CatalogModel, recommended: bool = False) -> None:
    about = ", ".join(filter(None, (model.job, *model.capabilities, model.licence)))
    show(f"{model.name}{' (recommended)' * recommended}: {about}")
    for at, file in enumerate(model.files):
        mark, size = "*" if at == model.best else " ", size_text(file.bytes)
        show(f"  {mark} {file.label:10}{size:>8}  {fit_text(file.fit) or model.repository}")


def _source(arguments: argparse.Namespace) -> str | None:
    return arguments.source and _SOURCES.get(arguments.source.lower(), arguments.source)


async def catalog(engine: Engine, arguments: argparse.Namespace) -> int:
    offers = await engine.call(models.ListOffers())
    if arguments.json:
        show_json(msgspec.to_builtins(offers))
        return 0
    show(f"{hardware_text(offers.hardware)} For a context of {offers.context:,} tokens:\n")
    for model in offers.catalog:
        _describe(model, model == offers.recommended)
    return 0


async def list_models(engine: Engine, arguments: argparse.Namespace) -> int:
    overview, found = await engine.call(models.ListModels()), await engine.call(models.FindModelFiles())
    if arguments.json:
        show_json(msgspec.to_builtins({"models": overview.models, "default": overview.default, "found": found}))
        return 0
    for model in overview.models:
        mark, place = "*" if model == overview.default else " ", "local" if model.local else "cloud"
        show(f"{mark} {model.name} ({model.provider}, {place})")
    for file in found:
        show(f"  {file.name} (a file of {file.program}): {file.path}")
    return 0


async def estimate(engine: Engine, arguments: argparse.Namespace) -> int:
    fit = await engine.call(models.FitModel(arguments.path, arguments.context))
    if arguments.json:
        show_json(msgspec.structs.asdict(fit) | {"fits": fit.verdict != "too_large"})
    else:
        show(f"Weights {size_text(fit.weights_bytes)}, cache {size_text(fit.cache_bytes)}. {fit_text(fit)}.")
    return 0


async def show_repository(engine: Engine, arguments: argparse.Namespace) -> int:
    model = await engine.call(models.InspectRepository(arguments.name, _source(arguments)))
    show_json(msgspec.to_builtins(model)) if arguments.json else _describe(model)
    return 0


async def download(engine: Engine, arguments: argparse.Namespace) -> int:
    line, name = ProgressLine(), arguments.name.strip()

    def on_event(event: Event) -> None:
        if isinstance(event, models.DownloadProgress):
            line.update(f"{event.done // 10**6:,} of {event.total // 10**6:,} MB")

    engine.subscribe(on_event)
    if name.startswith("ollama:"):
        ready = await engine.call(models.PullOllamaModel(name))
    else:
        offers = await engine.call(models.ListOffers())
        listed = (
            one
            for one in offers.catalog
            if one.files[0].fit and name.casefold() in (one.name.casefold(), one.repository.casefold())
        )
        model = next(listed, None if name else offers.recommended) or await engine.call(
            models.InspectRepository(name, _source(arguments))
        )
        label = (arguments.quantisation or model.files[model.best].label).casefold()
        if not (file := next((one for one in model.files if one.label.casefold() == label), None)):
            raise DeskhandError("input", f"{model.name} comes as: {', '.join(one.label for one in model.files)}.")
        projector = model.projector.name if model.projector else ""
        ready = await engine.call(models.DownloadModel(model.repository, file.name, projector, _source(arguments)))
    line.update("")
    show(f"{ready.name} is ready.")
    return 0


async def use(engine: Engine, arguments: argparse.Namespace) -> int:
    chosen = await engine.call(models.FindModel(arguments.name))
    await engine.call(
        models.AddModelFile(chosen.id.removeprefix("builtin:"))
        if chosen.provider == "Built-in"
        else models.ChooseModel(chosen.id)
    )
    return 0


async def remove(engine: Engine, arguments: argparse.Namespace) -> int:
    chosen = await engine.call(models.FindModel(arguments.name))
    await engine.call(
        models.DeleteOllamaModel(chosen.id) if chosen.provider == "Ollama" else models.ForgetModel(chosen.id)
    )
    return 0


async def test(engine: Engine, arguments: argparse.Namespace) -> int:
    report = await engine.call(models.TestModel(arguments.name))
    show_json(msgspec.to_builtins(report)) if arguments.json else show(report_text(report))
    return 0
