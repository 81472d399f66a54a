"""A model that says what a test tells it to, in the dialect of one provider."""

import json
from dataclasses import dataclass

from harness.loopback import Reply

KEY = "model-test-key-0123"
# What follows the host in `model_url`, and the path that must then be asked.
PROVIDERS = {
    "openai": ("/v1", "/v1/chat/completions"),
    "anthropic": ("", "/v1/messages"),
    "ollama": ("/", "/api/chat"),
}


@dataclass
class CutOff:
    text: str


def configure(crib, provider, url, name, key=KEY):
    crib.run("secret", "set", "MODEL_KEY", stdin=key)
    settings = {"provider": provider, "url": url, "name": name, "secret": "MODEL_KEY"}
    for setting, value in settings.items():
        crib.run("config", "set", f"model_{setting}", value)


class ScriptedModel:
    def __init__(self, crib, server, provider):
        self.server, self.provider, self.script = server, provider, []
        base, path = PROVIDERS[provider]
        server.route(path, self.answer)
        configure(crib, provider, server.url(base), "scripted")

    def will_say(self, *answers):
        """Each is a text, a `CutOff`, a whole `Reply`, or a function that gives one of these."""
        self.script += answers

    @property
    def asked(self):
        return [json.loads(request.body) for request in self.server.requests]

    def told(self, turn):
        """The last message of one request."""
        return self.asked[turn]["messages"][-1]["content"]

    def answer(self, _):
        said = self.script.pop(0) if self.script else self.error(400, "The script has ended.")
        said = said() if callable(said) else said
        if isinstance(said, Reply):
            return said
        text, cut = (said.text, True) if isinstance(said, CutOff) else (said, False)
        message, reason = {"role": "assistant", "content": text}, "length" if cut else "stop"
        if self.provider == "openai":
            return {"choices": [{"index": 0, "message": message, "finish_reason": reason}]}
        if self.provider == "ollama":
            return {"message": message, "done": True, "done_reason": reason}
        blocks = [
            {"type": "thinking", "thinking": "```python\nnot the answer\n```", "signature": ""},
            {"type": "text", "text": text[:5]},
            {"type": "text", "text": text[5:]},
        ]
        return {"content": blocks, "stop_reason": "max_tokens" if cut else "end_turn"}

    def error(self, status, message, headers=None, **fields):
        body = {
            "openai": {"error": {"message": message, **fields}},
            "anthropic": {"type": "error", "error": {"message": message, **fields}},
            "ollama": {"error": message},
        }
        return Reply(body[self.provider], status, headers or {})
