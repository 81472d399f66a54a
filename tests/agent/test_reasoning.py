"""A model's reasoning goes back to it, in the form that it came in."""

import json

import pytest
from agent.conversation import settle
from agent.streaming_model import StreamingModel, pieces, respond
from agent.thinking import (
    BindingModel,
    anthropic_reply,
    detail_deltas,
    ollama_reply,
    openai_stream,
    openai_whole,
    thoughts_in,
    tool_use,
)
from harness.loopback import Reply
from harness.specs import read_files, shout

THOUGHT = " First I wait, à la carte.\n\nThen I answer. "
DETAILS = [
    {"type": "reasoning.text", "text": THOUGHT, "signature": "c2lnbmVk", "format": "one"},
    {"type": "reasoning.text", "text": "And once more.", "signature": "YWdhaW4=", "format": "one"},
    {"type": "reasoning.summary", "summary": "It chose to wait.", "format": "two"},
    {"type": "reasoning.encrypted", "data": "Zmlyc3Q=", "id": "rs_1", "format": "two"},
    {"type": "reasoning.encrypted", "data": "c2Vjb25k", "id": "rs_2", "format": "two"},
]
SIGNED = {"type": "thinking", "thinking": THOUGHT, "signature": "c2lnbmVk"}
DONE = tool_use("response", {"text": "Done."})
anthropic = pytest.mark.parametrize("provider", ["anthropic"])


def sent_back(crib, model, *replies):
    """The model's own messages, as the request after these replies holds them."""
    model.will_say(*replies, respond("Done."))
    assert crib.run("agent", "Go.")["outcome"] == "Done."
    assert len(model.asked) == len(replies) + 1
    return [each for each in model.asked[-1]["messages"] if each["role"] == "assistant"]


def extras(message):
    return {key: message[key] for key in message.keys() - {"role", "content", "tool_calls"}}


def test_text_goes_back_under_the_name_that_it_came_by(crib, model):
    names, replies = ("reasoning", "reasoning_content"), []
    for name in names:
        replies += [openai_stream(*({name: piece} for piece in pieces(THOUGHT)))]
        replies += [openai_whole(**{name: THOUGHT})]
    twice = openai_whole(**dict.fromkeys(names, THOUGHT))
    *each, both, plain = sent_back(crib, model, *replies, twice, openai_whole(reasoning=None))
    assert [*map(extras, each)] == [{name: THOUGHT} for name in names for _ in range(2)]
    assert set(extras(both).values()) == {THOUGHT} and extras(plain) == {}


def test_openrouters_details_are_put_together_and_go_back_in_order(crib, model):
    numbered = [detail | {"index": index} for index, detail in enumerate([*DETAILS[2:3], *DETAILS])]
    numbered.insert(0, DETAILS[2] | {"unknown": {"to": "us"}})
    replies = openai_stream(*detail_deltas(DETAILS)), openai_whole(reasoning_details=numbered)
    streamed, whole = sent_back(crib, model, *replies)
    assert [each | {"index": 0} for each in streamed["reasoning_details"]] == [
        detail | {"index": 0} for detail in DETAILS
    ]
    assert whole["reasoning_details"] == numbered


def test_a_detail_that_names_its_call_still_does(crib, model):
    detail = DETAILS[3] | {"id": "call_1"}
    (message,) = sent_back(crib, model, openai_whole(reasoning_details=[detail]))
    assert message["reasoning_details"] == [detail | {"id": message["tool_calls"][0]["id"]}]


@pytest.mark.parametrize("provider", ["ollama"])
def test_ollamas_thinking_goes_back(crib, model):
    replies = ollama_reply(THOUGHT, True), ollama_reply(THOUGHT, False), ollama_reply("", False)
    thinking = {"thinking": THOUGHT}
    assert [*map(extras, sent_back(crib, model, *replies))] == [thinking, thinking, {}]


@anthropic
def test_anthropics_blocks_go_back_unchanged_and_in_their_places(crib, model):
    hidden = {"type": "thinking", "thinking": "", "signature": "aGlkZGVu"}
    redacted = {"type": "redacted_thinking", "data": "cmVkYWN0ZWQ="}
    text = {"type": "text", "text": "I will wait twice."}
    second = tool_use() | {"id": "toolu_2"}
    usual = [SIGNED, redacted, hidden, text, tool_use()]
    interleaved = [SIGNED, text, hidden, tool_use(), redacted, second]
    replies = [
        anthropic_reply(own, streamed) for own in (usual, interleaved) for streamed in (1, 0)
    ]
    unsigned = anthropic_reply([SIGNED | {"signature": ""}, tool_use()])

    def without_ids(blocks):
        return [block | {"id": None} for block in blocks]

    sent = [without_ids(each["content"]) for each in sent_back(crib, model, *replies, unsigned)]
    assert sent == [*map(without_ids, [usual, usual, interleaved, interleaved, [tool_use()]])]


@anthropic
def test_thinking_outlasts_a_restart_and_gives_way_when_the_conversation_changes(crib, model):
    service = BindingModel(model)
    service.will_think("one", tool_use())
    service.will_think("two", {"type": "text", "text": "Shall I go on?"})
    assert crib.run("agent", "Go.")["outcome"] == "Shall I go on?"
    service.will_think("three", DONE)
    crib.run("agent", "--continue", 1, "Yes.")
    assert (thoughts_in(model.asked[-1]), service.refused) == (["one", "two"], 0)

    crib.install(shout())
    service.will_think("four", tool_use())
    service.will_think("five", DONE)
    assert crib.run("agent", "--continue", 1, "Again.")["outcome"] == "Done."
    assert (thoughts_in(model.asked[-1]), service.refused) == (["four"], 1)


def test_a_server_that_refuses_reasoning_is_asked_once_without(crib, model):
    refusal = Reply({"error": {"message": "Provider returned error"}}, 400)
    thinks = openai_whole(reasoning=THOUGHT, reasoning_details=DETAILS)
    (message,) = sent_back(crib, model, thinks, refusal)
    assert extras(message) == {}
    model.will_say(thinks, *[refusal] * 3)
    assert "Provider returned error" in json.dumps(crib.run("agent", "Go.", code=1))
    assert len(model.script) == 1


@anthropic
def test_one_providers_signatures_do_not_go_to_another(crib, model):
    sent_back(crib, model, anthropic_reply([SIGNED, tool_use()]))
    with StreamingModel("openai") as other:
        settle(crib, **other.settings)
        other.will_say(openai_whole(reasoning_details=DETAILS[1:]), respond("Done."))
        crib.run("agent", "--continue", 1, "Again.")
        assert SIGNED["signature"] not in json.dumps(other.asked)
    settle(crib, **model.settings)
    model.will_say(respond("Done."))
    crib.run("agent", "--continue", 1, "And again.")
    assert "reasoning." not in json.dumps(model.asked[-1]["messages"])


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_secret_in_a_thought_is_not_stored(crib, model, provider):
    secret = "made-up-value-0123"
    crib.run("secret", "set", "API_TOKEN", stdin=secret)
    replies = {
        "openai": openai_stream(*detail_deltas([DETAILS[0] | {"text": f"It is {secret}."}])),
        "anthropic": anthropic_reply([SIGNED | {"thinking": f"It is {secret}."}, tool_use()]),
    }
    sent_back(crib, model, replies[provider])
    assert secret not in json.dumps(crib.run("conversations", 1))
    stored = [data for name, data in read_files(crib.home).items() if ".db" in name]
    assert stored and not any(secret.encode() in data for data in stored)
