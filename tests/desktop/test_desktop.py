"""The window among other programs: menus, file dialogs, drags and notifications.

Keys and the pointer are the display's own, so they pass through GTK as a person's do.
"""

import json
import sys

import pytest
from desktop.stand_ins import FileManager, Notifications
from harness.crib import PATIENCE
from harness.specs import skill_page, tool, write_files
from harness.waiting import until
from harness.webdriver import open_window

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="WebKitWebDriver needs Linux")

PROPOSAL = "[aria-label=Proposal]"
SCREEN = "nav [aria-current=page]"
FIRST_BOOKMARK = "alt+1"
OVER_THE_WINDOW = (600, 400)
BESIDE_THE_WINDOW = (1330, 900)


@pytest.fixture(scope="module")
def crib(shared_crib):
    """Each test brings tools of its own names."""
    return shared_crib


@pytest.fixture(scope="module")
def shared_window(crib):
    with open_window(crib) as window:
        window.desktop.focus("Toolcrib")
        # The page shows a moment before it listens to the desktop.
        until(lambda: window.desktop.press("ctrl+2") or "Library" in window.text(SCREEN))
        yield window


@pytest.fixture
def window(shared_window):
    """Focused, at the library, with no dialog open."""
    shared_window.desktop.focus("Toolcrib")
    shared_window.evaluate("location.hash = '#/library'")
    shared_window.shows("Library", SCREEN)
    yield shared_window
    if shared_window.text("dialog"):
        close_dialog(shared_window)


@pytest.fixture(scope="module")
def files(shared_window):
    return FileManager(shared_window.desktop)


@pytest.fixture(scope="module")
def notifications(shared_window):
    return Notifications(shared_window.desktop)


def close_dialog(window):
    window.evaluate("document.querySelector('dialog').close()")
    until(lambda: not window.text("dialog"))


def write_skill(parent, name):
    return write_files(parent / name, {"SKILL.md": skill_page(name)})


def proposed(crib):
    return {proposal["tool"] for proposal in crib.run("proposals")}


def answer_dialog(desktop, title, *keys):
    """Repeats the keys, since a file dialog ignores them until it has read its folder."""
    desktop.focus(title)
    until(lambda: desktop.press(*keys) or not desktop.windows(title))
    desktop.focus("Toolcrib")


def hover(files, window, invitation):
    files.move_until(*OVER_THE_WINDOW, lambda: invitation in window.text())


def look_away(window):
    window.desktop.focus("Files")
    until(lambda: not window.evaluate("document.hasFocus()"))


def test_the_menus_keys_lead_to_every_screen(window):
    screens = ["Review", "Library", "Gaps", "Knowledge", "Agent", "Runs", "Audit", "Settings"]
    for number, screen in enumerate(screens, 1):
        window.desktop.press(f"ctrl+{number}")
        window.shows(screen, SCREEN)


@pytest.mark.parametrize(
    ("keys", "dialog"),
    [("alt+f", "Start a new tool"), ("alt+g", "Commands"), ("alt+h", "Keyboard shortcuts")],
)
def test_the_first_item_of_a_menu_opens_its_dialog(window, keys, dialog):
    window.desktop.press(keys, "Return")
    until(lambda: window.text(f"dialog[aria-label='{dialog}']"))


def test_a_picked_folder_is_proposed_and_a_cancelled_pick_is_not(crib, window, tmp_path):
    folder = write_skill(tmp_path / "my notes", "picked-notes")
    write_files(crib.user, {".config/gtk-3.0/bookmarks": folder.as_uri()})
    before = proposed(crib)
    window.desktop.press("ctrl+o")
    answer_dialog(window.desktop, "Select Folder", "Escape")

    window.desktop.press("ctrl+o")
    answer_dialog(window.desktop, "Select Folder", FIRST_BOOKMARK, "alt+o")
    window.shows("Explains how to write a note", PROPOSAL)
    assert proposed(crib) - before == {"picked-notes"}
    assert window.text("[aria-label=Messages] [role=alert]") == ""


def test_an_export_goes_to_the_file_that_the_person_names(crib, window, tmp_path):
    crib.propose(write_skill(tmp_path, "audited-notes"), code=0)
    path = crib.project / "mine.jsonl"
    window.click("a[title=Audit]")
    window.click(".audit .bar button:last-of-type")
    window.desktop.focus("Save File")
    window.desktop.type("mine")
    answer_dialog(window.desktop, "Save File", "alt+s")
    window.shows(f"Exported the audit to {path}")
    entries = [json.loads(line) for line in path.read_text().splitlines()]
    assert any("audited" in entry["subject"] for entry in entries)


def test_dropped_folders_are_imported_and_ones_dragged_past_are_not(crib, window, files, tmp_path):
    before = proposed(crib)
    files.pick_up(write_skill(tmp_path, "passing-notes"))
    hover(files, window, "Drop to import")
    window.screenshot(tmp_path / "hover.png")
    files.move_until(*BESIDE_THE_WINDOW, lambda: "Drop to import" not in window.text())
    files.let_go()

    # These marks are escaped on their way from one program to the other.
    parent = tmp_path / "café #1, 100%"
    files.pick_up(write_skill(parent, "first-notes"), write_skill(parent, "second-notes"))
    hover(files, window, "Drop to import")
    files.let_go()
    window.shows("2 imported", "dialog")
    window.screenshot(tmp_path / "imported.png")
    assert "Drop to import" not in window.text()
    assert proposed(crib) - before == {"first-notes", "second-notes"}


def test_a_file_dropped_on_knowledge_is_offered_to_a_collection(window, files, tmp_path):
    note = write_files(tmp_path, {"note.md": "Crates ship on Fridays."}) / "note.md"
    window.click("a[title=Knowledge]")
    window.shows("Knowledge", "main h1")
    files.pick_up(note)
    hover(files, window, "Drop to add to knowledge")
    files.let_go()
    window.shows("New collection", "dialog")
    assert window.evaluate("document.querySelector('[aria-label=Paths]').value") == str(note)


def test_a_second_start_says_that_the_window_is_open_and_opens_no_other_library(
    crib, window, tmp_path
):
    program = crib.binary.with_name("toolcrib-desktop")
    assert window.desktop.start(program, "--home", tmp_path / "other").wait(PATIENCE) == 0
    answer_dialog(window.desktop, "Toolcrib is already open", "Escape")
    assert not (tmp_path / "other").exists()


@pytest.mark.usefixtures("files")
def test_a_notification_opens_its_own_proposal(crib, window, notifications, tmp_path):
    look_away(window)
    shown = {}
    for name in ("older", "newer"):
        crib.propose(write_skill(tmp_path, name), code=0)
        shown[name] = notifications.wait_for("Ready for review", name)

    for name, notification in shown.items():
        notifications.click(notification)
        window.shows(name, f"{PROPOSAL} h2")


@pytest.mark.usefixtures("files")
def test_a_notification_opens_its_held_call(crib, window, notifications, server):
    code = (
        "import urllib.request\n\ndef order():\n"
        f"    urllib.request.urlopen('{server.url('/orders')}', b'two crates')\n"
    )
    crib.install(tool(code, permissions={"net": [server.host]}))
    crib.run("ask", "order", "on")
    look_away(window)
    crib.start("call", "order")

    notifications.click(notifications.wait_for("A call waits for your answer", "order"))
    window.shows("two crates", "main")
    assert server.requests == []
