import json

from tests.support.scripted import Handler, Loopback


async def test_ollama_gets_whole_schemas_and_its_calls_are_gathered(app, monkeypatch):
    class Ollama(Handler):
        def do_POST(self):
            requests.append(request := json.loads(self.body()))
            if self.path == "/api/show":
                return self.reply(200, {"capabilities": ["tools"]})
            made = [
                {"message": {"tool_calls": [{"function": {"name": "calculate", "arguments": {"expression": n}}}]}}
                for n in "12"
            ]
            chunks = [{"message": {"content": "Done."}}] if request["messages"][-1]["role"] == "tool" else made
            self.reply(200, "".join(json.dumps(chunk) + "\n" for chunk in [*chunks, {"done": True}]).encode())

    requests, server = [], Loopback(Ollama)
    monkeypatch.setenv("OLLAMA_HOST", server.address)
    assert (await app.ask("Go", model="ollama:m")).answer == "Done."
    server.close()
    assert [(one["tool_name"], one["content"]) for one in requests[-1]["messages"][-2:]] == [
        ("calculate", "1"),
        ("calculate", "2"),
    ]
    assert requests[-1]["tools"][0]["function"]["parameters"]["required"] == ["expression"]
