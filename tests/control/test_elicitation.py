"""A person who has turned it on answers a held call in the agent's chat."""

import asyncio

import pytest
from control.calls import audited, held, posted
from control.scripts import script
from harness.agent import MODES, Agent
from mcp.types import ElicitResult

pytestmark = [pytest.mark.anyio, pytest.mark.parametrize("mode", MODES)]


class Chat:
    """Gives these answers in turn, and keeps the forms that it was sent."""

    def __init__(self, *answers):
        self.answers, self.forms = list(answers), []

    async def __call__(self, _context, form):
        self.forms.append(form)
        answer = self.answers.pop(0)
        if isinstance(answer, str):
            return ElicitResult(action=answer)
        return ElicitResult(action="accept", content=answer)


@pytest.fixture
def payment(crib, server):
    crib.run("ask", "python", "on")
    crib.run("config", "set", "ask_in_chat", "true")
    return script("python", ("post", server.route("/pay", "paid"), "10"))[1]


async def test_the_form_shows_the_request_and_takes_each_answer(crib, server, payment, mode):
    chat = Chat(
        {"answer": "deny", "reason": "Too much."}, {"answer": "allow"}, {"answer": "always"}
    )
    async with Agent(crib, mode, elicitation_callback=chat) as agent:
        denied = await agent.use("python", payment, fails=True)
        assert "Too much." in denied["error"]["message"] and server.requests == []
        for _ in range(3):
            assert (await agent.use("python", payment))["result"] == "paid"
    assert len(chat.forms) == len(posted(server)) == 3
    assert f"POST {server.url('/pay')}" in chat.forms[0].message
    answers = audited(crib, "deny_call") + audited(crib, "allow_call")
    assert [entry["actor"].partition(":")[0] for entry in answers] == ["person"] * 3
    assert all("test-agent" in str(entry) for entry in answers)


@pytest.mark.parametrize("answer", ["decline", "cancel", {"answer": "perhaps"}])
async def test_anything_but_a_yes_allows_nothing(crib, server, payment, mode, answer):
    crib.env["TOOLCRIB_WAITING_AFTER_S"] = "1"
    chat = Chat(answer)
    async with Agent(crib, mode, elicitation_callback=chat) as agent:
        await agent.use("python", payment, fails=True)
    assert (len(chat.forms), server.requests) == (1, [])


@pytest.mark.parametrize("lacks", ["the setting", "the capability"])
async def test_otherwise_the_call_waits_as_usual(crib, payment, mode, lacks):
    chat = Chat({"answer": "allow"})
    if lacks == "the setting":
        crib.run("config", "set", "ask_in_chat", "false")
    callback = chat if lacks == "the setting" else None
    async with Agent(crib, mode, elicitation_callback=callback) as agent:
        call = asyncio.create_task(agent.use("python", payment))
        [waiting] = await asyncio.to_thread(held, crib)
        crib.run("allow", waiting["id"])
        assert (await call)["result"] == "paid"
    assert chat.forms == []
