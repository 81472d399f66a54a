"""How each real client is pointed at a scripted model, and the API in which that model answers.

`stream` gives the events of one turn, which makes `call` or, with None, ends the conversation.
`shown` picks out of the next request what the model is shown of that call's answer.
"""

import json
from dataclasses import dataclass

KEY = "not-a-real-key"
TASK = "Do the task."
LAST_WORDS = "That is all."


@dataclass
class Call:
    id: str
    tool: str
    args: dict


class ClaudeCode:
    command = (
        "claude",
        "-p",
        TASK,
        "--permission-mode",
        "default",
        "--allowedTools",
        "mcp__toolcrib",
    )
    route = "/v1/messages"

    def variables(self, url):
        quiet = (
            "DISABLE_AUTOUPDATER",
            "DISABLE_TELEMETRY",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        )
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY, **dict.fromkeys(quiet, "1")}

    def files(self, url, project):
        return {
            ".claude.json": json.dumps({"projects": {project: {"hasTrustDialogAccepted": True}}})
        }

    def is_turn(self, request):
        return len(request.get("tools", [])) > 1

    def stream(self, call):
        usage = {"input_tokens": 10, "output_tokens": 10}
        message = {"id": f"msg_{call.id if call else 'last'}", "role": "assistant", "content": []}
        message |= {"type": "message", "model": "scripted", "usage": usage}
        if call:
            start = {
                "type": "tool_use",
                "id": call.id,
                "name": f"mcp__toolcrib__{call.tool}",
                "input": {},
            }
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.args)}
        else:
            start, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": LAST_WORDS}
        yield {"type": "message_start", "message": message}
        yield {"type": "content_block_start", "index": 0, "content_block": start}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
        yield {"type": "content_block_stop", "index": 0}
        reason = "tool_use" if call else "end_turn"
        yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
        yield {"type": "message_stop"}

    def shown(self, request, call):
        return [
            block["content"]
            for message in request["messages"]
            for block in message["content"]
            if isinstance(block, dict) and block.get("tool_use_id") == call.id
        ]


class Codex:
    """Its default model calls tools from a script, and sees what that prints."""

    command = (
        "codex",
        "exec",
        "--skip-git-repo-check",
        "--dangerously-bypass-approvals-and-sandbox",
        TASK,
    )
    route = "/v1/responses"

    def variables(self, url):
        return {"MODEL_KEY": KEY}

    def files(self, url, project):
        features = ("daemon_auto_start", "daemon_updates", "plugins", "apps")
        lines = [
            'model_provider = "local"',
            "check_for_update_on_startup = false",
            "analytics.enabled = false",
            "feedback.enabled = false",
            *(f"features.{feature} = false" for feature in features),
            "[model_providers.local]",
            'name = "local"',
            f'base_url = "{url}/v1"',
            'env_key = "MODEL_KEY"',
            'wire_api = "responses"',
        ]
        return {".codex/config.toml": "\n".join(lines) + "\n"}

    def is_turn(self, request):
        return "json_schema" not in json.dumps(request.get("text"))

    def stream(self, call):
        if call:
            script = f"""\
// @exec: {{"yield_time_ms": 120000}}
const answer = await tools.mcp__toolcrib__{call.tool}({json.dumps(call.args)});
if (answer.structuredContent) text(answer.structuredContent);
else for (const block of answer.content) block.type === "image" ? image(block) : text(block.text);
"""
            item = {"type": "custom_tool_call", "call_id": call.id, "name": "exec", "input": script}
        else:
            words = [{"type": "output_text", "text": LAST_WORDS}]
            item = {"type": "message", "role": "assistant", "content": words}
        response = {"id": f"resp_{call.id if call else 'last'}"}
        yield {"type": "response.created", "response": response}
        yield {"type": "response.output_item.done", "item": item}
        yield {"type": "response.completed", "response": response}

    def shown(self, request, call):
        own = (item for item in request["input"] if item.get("call_id") == call.id)
        return [item["output"] for item in own if "output" in item]


class Gemini:
    command = ("gemini", "-m", "scripted", "--approval-mode", "yolo", "-p", TASK)
    route = "/v1beta/models/scripted:streamGenerateContent"

    def variables(self, url):
        return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY}

    def files(self, url, project):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "telemetry": {"enabled": False},
        }
        return {
            ".gemini/settings.json": json.dumps(settings),
            ".gemini/trustedFolders.json": json.dumps({project: "TRUST_FOLDER"}),
        }

    def is_turn(self, request):
        return bool(request.get("tools"))

    def stream(self, call):
        part = {"text": LAST_WORDS}
        if call:
            args = call.args | {"wait_for_previous": True}
            part = {
                "functionCall": {"id": call.id, "name": f"mcp_toolcrib_{call.tool}", "args": args}
            }
        yield {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]
        }

    def shown(self, request, call):
        return request["contents"][-1]["parts"]


class Opencode:
    command = ("opencode", "run", TASK)
    route = "/v1/chat/completions"

    def variables(self, url):
        fetches = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        return {f"OPENCODE_DISABLE_{fetch}": "1" for fetch in fetches}

    def files(self, url, project):
        local = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": KEY},
            "models": {
                "scripted": {"modalities": {"input": ["text", "image"], "output": ["text"]}}
            },
        }
        settings = {"model": "local/scripted", "provider": {"local": local}, "share": "disabled"}
        return {".config/opencode/opencode.json": json.dumps(settings)}

    def is_turn(self, request):
        return bool(request.get("tools"))

    def stream(self, call):
        delta = {"content": LAST_WORDS}
        if call:
            function = {"name": f"toolcrib_{call.tool}", "arguments": json.dumps(call.args)}
            delta = {
                "tool_calls": [
                    {"index": 0, "id": call.id, "type": "function", "function": function}
                ]
            }
        reason = "tool_calls" if call else "stop"
        yield {
            "choices": [
                {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}
            ]
        }

    def shown(self, request, call):
        """An image follows in a message of its own."""
        ids = [message.get("tool_call_id") for message in request["messages"]]
        return request["messages"][ids.index(call.id) :]


DIALECTS = {"claude-code": ClaudeCode, "codex": Codex, "gemini": Gemini, "opencode": Opencode}
