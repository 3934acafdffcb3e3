"""What a key adds: a provider's models, their context sizes and their prices."""

import contextlib

import pytest
from genai_prices import Usage as Tokens
from genai_prices import calc_price

from deskhand.engine import Engine
from deskhand.models import ollama_program, price_table
from deskhand.protocol import models
from deskhand.protocol.activity import ShowSpending
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import Price
from deskhand.protocol.library import ConfigureCollection, Options
from deskhand.protocol.model_facts import DescribeModels
from deskhand.protocol.models import ConnectEndpoint, Endpoint, ListModels
from deskhand.protocol.records import Usage
from deskhand.protocol.settings import Currency, GetSettings
from deskhand.store.database import connect
from deskhand.store.migrations import MIGRATIONS
from tests.support import files
from tests.support.driver import Driver, run
from tests.support.scripted import DONE, Raw, Status, delta, event, priced_listing

MILLION_IN = Raw([delta(content="OK"), event({"usage": {"prompt_tokens": 1_000_000, "completion_tokens": 0}}), *DONE])


@pytest.fixture
async def router(app, server):
    """A provider with five priced models and an embedder."""
    embedder = {"id": "maker/embed", "pricing": {"prompt": "0.01", "completion": "0"}}
    server.listing = [*priced_listing(5), embedder]
    server.say("OK.")
    await app.call(ConnectEndpoint(Endpoint("Router", server.url, "OpenRouter"), "key"))
    return server


async def names(app):
    return [model.name.removeprefix("maker/") for model in (await app.call(ListModels())).models]


async def context_of(app, model):
    return await (await app.engine._models.open(model)).context_size()


async def spent(app):
    return (await app.call(ShowSpending())).month


async def test_a_key_adds_the_chat_models_and_is_tried_on_the_cheapest_paid_one(app, router):
    assert await names(app) == [f"model-{number}" for number in range(5)]
    assert [request["model"] for request in router.requests] == ["maker/model-1"]
    (facts,) = (await app.call(DescribeModels(("Router:maker/model-3",)))).values()
    assert (facts.context, facts.listed_price) == (103_000, Price(3, 6))


@pytest.mark.parametrize("local", [False, True])
async def test_connecting_never_sets_or_changes_the_default(app, server, other_server, local):
    server.say("OK.")
    await app.call(ConnectEndpoint(Endpoint("First", server.url, local=local)))
    assert (await app.call(ListModels())).default is None
    await app.ask("Private")
    assert len(server.requests) == 1
    await app.call(models.ChooseModel("First:scripted"))
    other_server.say("OK.")
    await app.call(ConnectEndpoint(Endpoint("Second", other_server.url)))
    assert (await app.call(ListModels())).default.id == "First:scripted"


async def test_a_wrong_key_is_refused_but_one_closed_model_only_warns(app, server):
    server.listing = priced_listing(3)
    server.say(Status(401), Status(403, "not in your region"))
    command = ConnectEndpoint(Endpoint("Router", server.url, "OpenRouter"), "key")
    with pytest.raises(DeskhandError, match="refused the key"):
        await app.call(command)
    assert await names(app) == []
    connected = await app.call(command)
    assert connected.model_count == 3
    assert "not in your region" in str(connected.warning)


async def test_a_server_without_chat_models_needs_a_name(app, server):
    server.listing = [{"id": "text-embedding-3-small"}]
    with pytest.raises(DeskhandError, match="lists no chat model"):
        await app.call(ConnectEndpoint(Endpoint("Mine", server.url)))
    server.say("OK.")
    await app.call(ConnectEndpoint(Endpoint("Mine", server.url), model=" deployment "))
    assert await names(app) == ["deployment"]


async def test_a_refresh_follows_the_server_and_keeps_what_the_user_removed(app, router):
    await app.call(models.ChooseModel("Router:maker/model-4"))
    await app.call(models.ForgetModel("Router:maker/model-0"))
    router.listing = [*priced_listing(2), {"id": "new"}]
    await app.call(models.RefreshStaleEndpoints())
    assert "new" not in await names(app)
    assert await app.call(models.RefreshEndpoint("Router")) == 2
    assert await names(app) == ["model-1", "new", "model-4"]  # the default stays, though it is no longer listed
    await app.call(models.RestoreModels("Router"))
    assert "model-0" in await names(app)


async def test_removing_a_provider_takes_its_key_and_default_but_not_what_it_cost(app, router, system_keyring):
    await app.set(model="Router:maker/model-2", fallback_model="Router:maker/model-1")
    router.say(MILLION_IN)
    await app.ask("Hi")
    await app.call(models.ForgetEndpoint("Router"))
    settings = await app.call(GetSettings())
    assert (await names(app), system_keyring.secrets, settings.model, settings.fallback_model) == ([], {}, None, None)
    assert await spent(app) == pytest.approx(2)


async def test_an_endpoint_saved_with_one_model_gains_the_others(app, server, closed_url):
    server.listing = priced_listing(2)
    await app.set(endpoints=[Endpoint("Old", server.url, models=("mine",)), Endpoint("Off", closed_url, models=("x",))])
    await app.call(models.RefreshStaleEndpoints())
    assert await names(app) == ["mine", "model-0", "model-1", "x"]


async def test_models_come_back_in_the_order_of_their_last_use(app, router):
    router.otherwise = "OK."
    for number in (1, 3, 2, 1):
        await app.ask("Hi", model=f"Router:maker/model-{number}")
    assert [model.name[-1] for model in (await app.call(ListModels())).recent] == ["1", "2", "3"]


async def test_a_bare_name_does_not_reach_a_provider_while_ollama_is_stopped(app, router, monkeypatch):
    monkeypatch.setattr(ollama_program, "installed", lambda: "ollama")
    problem = (await app.ask("Private", model="maker/model-1")).ended.problem
    assert "Router:maker/model-1" in str(problem.advice)
    assert "Private" not in router.prompt


async def test_a_bare_name_stays_with_the_endpoint_for_which_the_user_named_it(app, router, other_server):
    other_server.say("OK.", "Mine.")
    await app.call(ConnectEndpoint(Endpoint("Company", other_server.url), model="maker/model-1"))
    assert (await app.ask("Private", model="maker/model-1")).answer == "Mine."


async def test_a_context_size_is_the_users_else_the_servers_else_the_tables(app, server, system_keyring):
    endpoint = Endpoint("OpenAI", server.url, "OpenAI", models=("gpt-4o", "gpt-4o-mini"))
    system_keyring.secrets[f"endpoint OpenAI {server.url}"] = "key"
    server.listing = [{"id": "gpt-4o"}, {"id": "gpt-4o-mini", "context_length": 50_000}]
    await app.set(endpoints=[endpoint])
    assert await context_of(app, "OpenAI:gpt-4o") == 128_000
    assert await context_of(app, "OpenAI:gpt-4o-mini") == 50_000
    await app.set(context_sizes={"OpenAI:gpt-4o-mini": 9000})
    assert await context_of(app, "OpenAI:gpt-4o-mini") == 9000


async def test_the_tables_price_keeps_the_cap_without_any_typing(app, server):
    server.listing = [{"id": "llama-3.3-70b-versatile"}]
    server.say("OK.", MILLION_IN)
    connected = await app.call(ConnectEndpoint(Endpoint("Groq", server.url, "Groq"), "key"))
    await app.set(model=connected.model.id, monthly_cap=0.01)
    assert [(await app.ask("Hi")).ended.outcome for _ in range(2)] == ["done", "failed"]
    expected = calc_price(Tokens(input_tokens=1_000_000), connected.model.name, provider_id="groq").total_price
    assert await spent(app) == pytest.approx(float(expected))


def test_writing_to_the_cache_and_a_long_prompt_cost_more():
    def cost(**tokens):
        return price_table.cost("anthropic", "claude-sonnet-4-5", Usage(**tokens))

    assert cost(prompt=1000, cached=1000) < cost(prompt=1000) < cost(prompt=1000, cache_written=1000)
    assert cost(prompt=300_000) > 1.5 * 300 * cost(prompt=1000)


async def test_listed_prices_are_converted_and_the_users_own_win(app, router):
    await app.set(currency=Currency("CNY", per_dollar=7), prices={"Router:maker/model-3": Price(100, 0)})
    router.say(MILLION_IN, MILLION_IN)
    await app.ask("Hi", model="Router:maker/model-2")
    await app.ask("Hi", model="Router:maker/model-3")
    assert await spent(app) == pytest.approx(2 * 7 + 100)


@pytest.mark.parametrize(
    ("stored", "currency"),
    [
        ({}, Currency()),
        ({"prices": "{}", "monthly_cap": "0.0"}, Currency()),
        ({"monthly_cap": "50.0"}, None),
        ({"prices": '{"A:b":{"prompt":1}}', "monthly_cap": "50.0"}, None),
    ],
)
async def test_amounts_typed_before_currencies_had_names_are_not_taken_for_dollars(home, stored, currency):
    with contextlib.closing(connect(home / "deskhand.db", MIGRATIONS[:2])) as old:
        old.executemany("INSERT INTO settings VALUES (?, ?)", stored.items())
        old.commit()
    async with Engine() as engine:
        assert (await Driver(engine).call(GetSettings())).currency == currency


async def test_with_an_unknown_currency_only_own_prices_and_free_models_pass_the_cap(app, router):
    await app.set(currency=None, monthly_cap=500, prices={"Router:maker/model-3": Price(100, 0)})
    router.say(MILLION_IN, MILLION_IN)
    refused = await app.ask("Hi", model="Router:maker/model-2")
    assert "currency is not known" in str(refused.ended.problem)
    for number in (0, 3):
        assert (await app.ask("Hi", model=f"Router:maker/model-{number}")).answer == "OK"
    assert await spent(app) == pytest.approx(100)


async def test_embedding_and_reranking_are_counted_and_stop_at_the_cap(app, router, docs):
    await app.set(prices={"Router:ranker": Price(1000, 0)})
    await app.call(ConfigureCollection("default", Options("Router:maker/embed", "Router:ranker"), confirmed=True))
    await app.index(files.write(docs, a_txt="The rent is due monthly.", b_txt="The rent is high."), full=True)
    await app.search("rent")
    days = (await app.call(ShowSpending())).days
    assert [day.model for day in days if day.cost > 0] == ["Router:maker/embed", "Router:ranker"]
    assert sum(day.requests for day in days) == len(router.encoder_requests)

    await app.set(monthly_cap=await spent(app))
    router.encoder_requests.clear()
    status = await app.index(files.write(docs, c_txt="The rent rises in May."), full=True)
    assert "reached the cap" in str(status.progress.problem)
    assert len(await app.search("rent")) == 3  # by keywords
    assert router.encoder_requests == []

    await app.set(monthly_cap=0)
    assert (await app.index(docs, full=True)).progress.problem is None
    assert "rises in May" in str(router.encoder_requests)


async def test_the_command_line_lists_refreshes_and_removes_a_provider(app, server):
    server.listing = priced_listing(3)
    await app.set(endpoints=[Endpoint("Old", server.url, models=("maker/model-1",))])
    assert "maker/model-2 (Old, cloud, 102,000 tokens, 2 / 4 USD" in run("models", "list").stdout
    server.listing = priced_listing(4)
    assert run("models", "refresh").stdout.strip() == "Old has 4 models."
    assert run("models", "remove", "Old").returncode == 0
    assert (await app.call(GetSettings())).endpoints == ()
