"""The real Tauri window. The screens are tested in a browser; this holds what only it has."""

import json
import sys

import pytest
from generation.scripted_model import ScriptedModel
from harness.agent import MODES, Agent
from harness.crib import PATIENCE
from harness.desktop import Desktop
from harness.specs import DIFFERENT, NUMBER, edit, shout, tool
from harness.webdriver import open_window

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="WebKitWebDriver needs Linux")

PROPOSAL = "[aria-label=Proposal]"
HELD = "[aria-label='It waits for you']"
APPROVE = "button[aria-keyshortcuts=a][aria-disabled=false]:enabled"


@pytest.mark.anyio
async def test_a_reviewer_approves_and_the_connected_agent_calls_the_tool(crib, tmp_path):
    with open_window(crib) as window:
        window.shows("Review")
        async with Agent(crib, MODES[0]) as agent:
            await agent.propose(shout(rationale="I keep needing capitals."))
            window.shows("I keep needing capitals.", PROPOSAL)
            window.shows("text.upper()", PROPOSAL)
            window.screenshot(tmp_path / "review.png")
            async with agent.told_of_a_change():
                window.click(APPROVE)
            assert (await agent.use("shout", {"text": " hi "}))["result"] == " HI "

            edit(crib.skills / "shout/implementation.py", "text.upper()", DIFFERENT)
            window.shows(DIFFERENT, PROPOSAL)
            window.shows("answers changed")
            window.screenshot(tmp_path / "new-version.png")
            assert (await agent.use("shout", {"text": " hi "}))["result"] == " HI "
            # A key that is pressed before its button is enabled is lost.
            window.shows("Approve", APPROVE)
            async with agent.told_of_a_change():
                window.press("a")
            assert (await agent.use("shout", {"text": " hi "}))["result"] == "HI"


def test_the_agents_call_leads_to_a_run_with_a_chart(crib, server, tmp_path):
    code = "def squares():\n    return {'square': [n * n for n in range(9)]}\n"
    returns = {"type": "object", "x-chart": {"title": "Squares", "lines": ["square"]}}
    crib.install(tool(code, returns=returns))
    crib.env["LC_ALL"] = "C"
    call = json.dumps({"tool_name": "squares", "tool_args": {}})
    ScriptedModel(crib, server, "openai").will_say(call, "The largest is 64.")

    with open_window(crib) as window:
        window.click("a[title=Agent]")
        window.click("textarea")
        for key in "go":
            window.press(key)
        window.click("button[type=submit]:enabled")
        window.shows("The largest is 64.", "[aria-label=Steps]")
        window.click("[aria-label='Call of squares'] button")
        window.screenshot(tmp_path / "agent.png")
        window.click("[aria-label='Call of squares'] a")
        window.shows("square", "[aria-label=Squares] .u-legend")
        window.screenshot(tmp_path / "chart.png")


def test_a_held_call_is_allowed_in_the_form_that_made_it(crib, server, tmp_path):
    server.route("/orders", "placed")
    code = (
        "import urllib.request\n\ndef order():\n"
        f"    return urllib.request.urlopen('{server.url('/orders')}', b'two crates').status\n"
    )
    crib.install(tool(code, permissions={"net": [server.host]}))
    crib.run("ask", "order", "on")

    with open_window(crib) as window:
        window.shows("Review")
        window.evaluate("location.hash = '#/tool/order/functions'")
        window.click("button[type=submit]")
        window.shows("two crates", HELD)
        window.shows("1 call waits for you")
        window.screenshot(tmp_path / "held.png")
        assert server.requests == []
        window.click(f"{HELD} button.primary[aria-disabled=false]")
        window.shows("Returned", "[aria-label=Answer]")
    assert [request.body for request in server.requests] == [b"two crates"]


def test_an_integer_keeps_its_digits_on_the_way_to_a_tool_and_back(crib):
    code = "def following(n):\n    return n + 2\n"
    crib.install(tool(code, parameters={"n": NUMBER}))

    with open_window(crib) as window:
        window.shows("Review")
        window.evaluate("location.hash = '#/tool/following/functions'")
        window.click("input[inputmode=decimal]")
        for digit in str(2**53 + 1):
            window.press(digit)
        window.click("button[type=submit]")
        window.shows(str(2**53 + 3), "[aria-label=Result]")


def test_the_page_can_reach_nothing_but_its_own_commands(crib, server):
    def invoke(command, arguments="{}"):
        return window.evaluate(f"__TAURI_INTERNALS__.invoke('{command}', {arguments})")

    with open_window(crib) as window:
        window.shows("Review")
        assert "no method" in invoke("api", "{method: 'nothing', params: '{}'}")
        for command in ("opener|open_path", "dialog|open", "window|close", "event|emit"):
            assert "not allowed" in invoke(f"plugin:{command}")
        assert "only web and mail" in invoke("open_link", f"{{url: '{crib.home.as_uri()}'}}")
        assert "not a plain folder" in invoke("open_folder", f"{{path: '{crib.home}/library.db'}}")

        window.evaluate(f"fetch('{server.url('/fetched')}', {{mode: 'no-cors'}})")
        window.evaluate(
            f"new Promise(done => setTimeout(done, 500, location = '{server.url('/left')}'))"
        )
        assert window.evaluate("location.protocol") == "tauri:"
    assert server.requests == []


def test_quit_in_the_menu_ends_the_program(crib):
    with Desktop(crib) as desktop:
        desktop.connect()
        program = desktop.start(crib.binary.with_name("toolcrib-desktop"))
        desktop.focus("Toolcrib")
        desktop.press("ctrl+q")
        assert program.wait(PATIENCE / 3) == 0
