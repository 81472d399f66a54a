"""Adding Toolcrib to MCP clients' settings."""

import json
import subprocess
import sys
import tomllib

import pytest
from harness.specs import read_files, shout, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the paths are those of Linux")


def read(path):
    return (tomllib if path.suffix == ".toml" else json).loads(path.read_text("utf-8-sig"))


@pytest.mark.parametrize(
    ("client", "scope", "file", "key"),
    [
        ("claude-code", "user", ".claude.json", "mcpServers"),
        ("claude-code", "project", ".mcp.json", "mcpServers"),
        ("claude-desktop", "user", ".config/Claude/claude_desktop_config.json", "mcpServers"),
        ("cursor", "user", ".cursor/mcp.json", "mcpServers"),
        ("cursor", "project", ".cursor/mcp.json", "mcpServers"),
        ("vscode", "user", ".config/Code/User/mcp.json", "servers"),
        ("vscode", "project", ".vscode/mcp.json", "servers"),
        ("gemini", "user", ".gemini/settings.json", "mcpServers"),
        ("gemini", "project", ".gemini/settings.json", "mcpServers"),
        ("codex", "user", ".codex/config.toml", "mcp_servers"),
        ("codex", "project", ".codex/config.toml", "mcp_servers"),
        ("zed", "project", ".zed/settings.json", "context_servers"),
        ("zed", "user", ".config/zed/settings.json", "context_servers"),
        ("antigravity", "user", ".gemini/config/mcp_config.json", "mcpServers"),
    ],
)
def test_each_client_gets_its_entry_and_loses_it(crib, client, scope, file, key):
    path = (crib.user if scope == "user" else crib.project) / file
    crib.run("connect", client, "--scope", scope)
    project = ["--project", "${workspaceFolder}"] if client in ("cursor", "vscode") else []
    assert read(path)[key]["toolcrib"]["args"] == ["serve", "--home", str(crib.home), *project]
    crib.run("disconnect", client, "--scope", scope)
    assert "toolcrib" not in path.read_text()


def test_the_entry_starts_this_library_from_anywhere(crib):
    crib.install(shout())
    crib.run("--home", "../library", "connect", "cursor")
    entry = json.loads((crib.user / ".cursor/mcp.json").read_text())["mcpServers"]["toolcrib"]
    words = [entry["command"], "list", *entry["args"][1:]]
    environment = {"HOME": str(crib.user)}
    listed = subprocess.run(words, env=environment, cwd=crib.root, capture_output=True, text=True)
    assert "shout" in listed.stdout


SETTINGS = {
    ".cursor/mcp.json": '\ufeff{\r\n\t// Mine.\r\n\t"mcpServers": {\r\n'
    '\t\t"other": {"command": "é"},\r\n\t},\r\n}\r\n',
    ".codex/config.toml": '# Mine.\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "é"  # Kept.\n',
}


def test_the_rest_of_the_file_stays_and_disconnecting_undoes_it(crib):
    def settings():
        return {name: (crib.user / name).read_bytes().decode() for name in SETTINGS}

    write_files(crib.user, SETTINGS)
    assert "toolcrib" in crib.run("connect", "cursor", "codex", "--dry-run")[0]["detail"]
    assert settings() == SETTINGS
    crib.run("connect", "cursor", "codex")
    connected = settings()
    for name, text in SETTINGS.items():
        assert "toolcrib" in connected[name]
        assert set(text.splitlines(True)) <= set(connected[name].splitlines(True))
        assert (crib.user / f"{name}.toolcrib-backup").read_bytes().decode() == text
    crib.run("connect", "cursor", "codex")
    crib.run("disconnect", "cursor", "codex", "--dry-run")
    assert settings() == connected
    crib.run("disconnect", "cursor", "codex")
    assert settings() == SETTINGS


@pytest.mark.parametrize(
    "broken", [b'{"mcpServers": {', b"[]", b'{"mcpServers": []}', b'{"a": "\xff"}']
)
def test_one_broken_file_is_left_alone_and_stops_no_other(crib, broken):
    write_files(crib.user, {".cursor/mcp.json": broken})
    first, second, third = crib.run("connect", "claude-code", "cursor", "gemini", code=1)
    assert (first["error"], third["error"]) == (None, None)
    assert "mcp.json" in second["error"]["message"]
    assert read_files(crib.user / ".cursor") == {"mcp.json": broken}
    assert "toolcrib" in (crib.user / ".gemini/settings.json").read_text()


def test_a_linked_private_file_stays_linked_and_private(crib):
    real = write_files(crib.root / "dotfiles", {"claude.json": "{}"}) / "claude.json"
    real.chmod(0o600)
    (crib.user / ".claude.json").symlink_to(real)
    crib.run("connect", "claude-code")
    assert "toolcrib" in real.read_text()
    for path in crib.user.iterdir():
        assert path.stat().st_mode & 0o077 == 0, path


def test_an_unknown_client_gets_a_near_name(crib):
    assert "cursor" in crib.run("connect", "curser", code=1)[0]["error"]["hint"]


def test_a_dry_run_and_a_needless_disconnect_make_no_file(crib):
    crib.run("connect", "cursor", "codex", "--dry-run")
    crib.run("disconnect", "cursor", "codex")
    assert list(crib.user.iterdir()) == []


@pytest.mark.parametrize(
    ("client", "file", "text"),
    [
        ("cursor", ".cursor/mcp.json", ""),
        ("cursor", ".cursor/mcp.json", '{"big":12345678901234567890123,"e":"\\u00e9"}'),
        ("codex", ".codex/config.toml", '\ufeffmodel = "m"\r\n\r\n[tui]\r\ntheme = "x"'),
        ("codex", ".codex/config.toml", 'mcp_servers = { other = { command = "x" } }\n'),
        ("codex", ".codex/config.toml", 'mcp_servers.other.command = "x"\n'),
    ],
    ids=["empty", "minified", "windows", "inline", "dotted"],
)
def test_settings_in_another_style_keep_their_values(crib, client, file, text):
    path = write_files(crib.user, {file: text}) / file
    before, key = read(path) if text else {}, "mcp_servers" if client == "codex" else "mcpServers"
    crib.run("connect", client)
    after = read(path)
    assert after[key].pop("toolcrib")["args"][0] == "serve"
    assert after == {key: {}, **before}


BOTH = [
    ("cursor", ".cursor/mcp.json", "mcpServers"),
    ("codex", ".codex/config.toml", "mcp_servers"),
]


@pytest.mark.parametrize(("client", "file", "key"), BOTH)
def test_a_profile_is_passed_on_and_connecting_again_keeps_it(crib, client, file, key):
    crib.run("profile", "set", "reader", "--allow", "shout")
    for options in ([], ["--profile", "reader"], []):
        crib.run("connect", client, *options)
    assert read(crib.user / file)[key]["toolcrib"]["args"][-2:] == ["--profile", "reader"]
    crib.run("connect", client, "--profile", "default")
    assert "reader" not in read(crib.user / file)[key]["toolcrib"]["args"]


def test_an_entry_with_a_url_is_left_alone(crib):
    files = {
        ".cursor/mcp.json": b'{"mcpServers": {"toolcrib": {"url": "https://example.com/mcp"}}}',
        ".codex/config.toml": b'[mcp_servers.toolcrib]\nurl = "https://example.com/mcp"\n',
    }
    write_files(crib.user, files)
    for outcome in crib.run("connect", "cursor", "codex", code=1):
        assert "URL" in outcome["error"]["message"]
    assert read_files(crib.user) == files


def test_a_clients_own_variable_moves_its_file(crib):
    crib.env |= {"CODEX_HOME": str(crib.user / "a"), "CLAUDE_CONFIG_DIR": str(crib.user / "b")}
    crib.env["GEMINI_CLI_HOME"] = str(crib.user / "c")
    crib.run("connect", "codex", "claude-code", "gemini")
    moved = {"a/config.toml", "b/.claude.json", "c/.gemini/settings.json"}
    assert set(read_files(crib.user)) == moved


@pytest.mark.parametrize(
    ("scope", "file"),
    [
        ("user", ".config/opencode/opencode.json"),
        ("user", ".config/opencode/opencode.jsonc"),
        ("project", "opencode.json"),
    ],
)
def test_opencode_gets_an_entry_in_its_own_form(crib, scope, file):
    path = write_files(crib.user if scope == "user" else crib.project, {file: "{}"}) / file
    for _ in range(2):
        crib.run("connect", "opencode", "--scope", scope)
    entry = read(path)["mcp"]["toolcrib"]
    assert (entry["type"], entry["command"][1:]) == ("local", ["serve", "--home", str(crib.home)])
    assert set(entry) <= {"type", "command", "environment"}
    crib.run("disconnect", "opencode", "--scope", scope)
    assert "toolcrib" not in path.read_text()


@pytest.mark.parametrize(("client", "file", "key"), BOTH)
def test_a_project_is_written_whole_and_connecting_again_keeps_it(crib, client, file, key):
    (crib.root / "work").mkdir()
    for options in ([], ["--project", "../work"], []):
        crib.run("connect", client, *options)
    args = read(crib.user / file)[key]["toolcrib"]["args"]
    assert args == ["serve", "--home", str(crib.home), "--project", str(crib.root / "work")]


@pytest.mark.parametrize(("client", "file", "key"), BOTH)
def test_the_servers_variables_go_to_the_users_settings_only(crib, client, file, key):
    crib.env["HTTPS_PROXY"] = "http://name:password@proxy.example.com"
    for scope in ("user", "project"):
        crib.run("connect", client, "--scope", scope)
    entry = read(crib.user / file)[key]["toolcrib"]
    assert entry["env"]["TOOLCRIB_CACHE"] == crib.env["TOOLCRIB_CACHE"]
    assert entry["env"]["TOOLCRIB_KEYRING"] == "off"
    assert ("HTTPS_PROXY" in entry.get("env_vars", [])) == (client == "codex")
    assert "password" not in (crib.user / file).read_text()
    assert "env" not in read(crib.project / file)[key]["toolcrib"]


def test_it_says_what_the_user_must_still_do(crib):
    gemini, desktop = crib.run("connect", "gemini", "claude-desktop")
    assert "Restart" in gemini["detail"] and "trusted" in gemini["detail"]
    assert "--project" in desktop["detail"]
    (given,) = crib.run("connect", "claude-desktop", "--project", crib.project)
    assert "--project" not in given["detail"]
