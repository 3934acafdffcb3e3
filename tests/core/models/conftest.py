import pytest
from msgspec.structs import replace

from deskhand.agent.reply import Replier


@pytest.fixture
def brief(monkeypatch):
    """For tests about the prompt. The test model rambles, and at times calls tools for no reason."""
    original = Replier._request
    monkeypatch.setattr(Replier, "_request", lambda *given: replace(original(*given), max_tokens=6, temperature=0))
