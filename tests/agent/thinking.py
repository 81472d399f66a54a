"""Replies that hold a model's reasoning, in each service's form, whole or streamed."""

import hashlib
import json

from agent.streaming_model import pieces
from harness.loopback import Reply

WAIT = {"seconds": 0}


def events(each):
    return Reply("".join(f"data: {json.dumps(event)}\n\n" for event in each))


def openai_call(call_id="call_1"):
    function = {"name": "wait", "arguments": json.dumps(WAIT)}
    return {"tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}]}


def openai_whole(**fields):
    message = {"role": "assistant", "content": None, **fields, **openai_call()}
    return Reply({"choices": [{"message": message, "finish_reason": "tool_calls"}]})


def openai_stream(*deltas):
    choices = [{"delta": delta} for delta in (*deltas, openai_call())]
    return events({"choices": [one]} for one in (*choices, {"finish_reason": "tool_calls"}))


def detail_deltas(details):
    """OpenRouter's stream: a text in pieces, then its signature alone, all with the index 0."""
    for detail in details:
        key = detail["type"].removeprefix("reasoning.")
        common = {"type": detail["type"], "format": detail["format"], "index": 0}
        if key == "encrypted":
            yield {"reasoning": None, "reasoning_details": [detail | common]}
            continue
        unsigned = {"signature": ""} if "signature" in detail else {}
        for piece in pieces(detail[key]):
            yield {"reasoning": piece, "reasoning_details": [{**common, **unsigned, key: piece}]}
        if unsigned:
            yield {"reasoning_details": [{**common, "signature": detail["signature"]}]}
    yield from ({"content": "", "reasoning_details": nothing} for nothing in ([], None))


def ollama_reply(thinking, streamed):
    calls = {"content": "", "tool_calls": [{"function": {"name": "wait", "arguments": WAIT}}]}
    if not streamed:
        return Reply({"message": {"thinking": thinking, **calls}, "done": True})
    lines = [{"message": {"content": "", "thinking": piece}} for piece in pieces(thinking)]
    lines += [{"message": calls}, {"done": True, "done_reason": "stop"}]
    return Reply("".join(json.dumps(line) + "\n" for line in lines))


def tool_use(name="wait", args=WAIT):
    return {"type": "tool_use", "id": "toolu_1", "name": name, "input": args}


def block_events(index, block):
    def deltas(kind, key, parts):
        return [{"type": f"{kind}_delta", key: part} for part in parts]

    match block["type"]:
        case "thinking":
            blank = {"thinking": "", "signature": ""}
            rest = deltas("thinking", "thinking", pieces(block["thinking"]))
            rest += deltas("signature", "signature", filter(None, [block["signature"]]))
        case "text":
            blank, rest = {"text": ""}, deltas("text", "text", pieces(block["text"]))
        case "tool_use":
            blank = {"input": {}}
            rest = deltas("input_json", "partial_json", pieces(block["input"]))
        case _:
            blank, rest = {}, []
    yield {"type": "content_block_start", "index": index, "content_block": block | blank}
    yield from ({"type": "content_block_delta", "index": index, "delta": each} for each in rest)
    yield {"type": "content_block_stop", "index": index}


def anthropic_reply(blocks, streamed=True):
    stop = {"stop_reason": "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn"}
    if not streamed:
        return Reply({"type": "message", "content": blocks, **stop})
    each = [event for index, block in enumerate(blocks) for event in block_events(index, block)]
    start = {"type": "message_start", "message": {"content": []}}
    return events([start, *each, {"type": "message_delta", "delta": stop}])


def blocks_of(message):
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def thoughts_in(asked):
    blocks = (block for message in asked["messages"] for block in blocks_of(message))
    return [block["thinking"] for block in blocks if block["type"] == "thinking"]


class BindingModel:
    """Signs each thought with all that came before it, and refuses it after anything else."""

    REFUSAL = (
        "Invalid `signature` in `thinking` block. The block is bound to a different conversation."
    )

    def __init__(self, model):
        self.model, self.refused = model, 0

    @staticmethod
    def signature(asked, place, thought):
        earlier = [
            [block for block in blocks_of(message) if block["type"] != "thinking"]
            for message in asked["messages"][:place]
        ]
        signed = [asked["system"], asked.get("tools"), earlier, thought]
        return hashlib.sha256(json.dumps(signed).encode()).hexdigest()

    def will_think(self, thought, then):
        def answer(asked):
            if not self.accepts(asked):
                self.refused += 1
                self.model.script.insert(0, answer)
                return Reply({"type": "error", "error": {"message": self.REFUSAL}}, 400)
            signature = self.signature(asked, len(asked["messages"]), thought)
            block = {"type": "thinking", "thinking": thought, "signature": signature}
            return anthropic_reply([block, then])

        self.model.will_say(answer)

    def accepts(self, asked):
        return all(
            block["signature"] == self.signature(asked, place, block["thinking"])
            for place, message in enumerate(asked["messages"])
            for block in blocks_of(message)
            if block["type"] == "thinking"
        )
