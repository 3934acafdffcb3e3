import pytest

from deskhand.models.endpoints import providers
from deskhand.models.endpoints.server import Server
from deskhand.protocol.models import Endpoint
from deskhand.system.http import Http
from tests.support.providers.base import KEY


@pytest.fixture
def start():
    """Starts stand-ins for providers, and closes them after the test."""
    started = []

    def start(kind, model):
        started.append(kind(model))
        return started[-1]

    yield start
    for provider in started:
        provider.close()


@pytest.fixture
async def reach():
    """Makes the Server for an address."""
    http = Http()
    yield lambda url, preset="Custom", key=KEY: Server(
        http, Endpoint("Far", url, preset), providers.preset(preset), key
    )
    await http.close()


@pytest.fixture
def backend_of(reach):
    return lambda provider: reach(provider.url, provider.preset).backend(provider.model)


@pytest.fixture
def scripted(reach, server):
    """A back end for the scripted server."""
    return reach(server.url).backend("scripted")
