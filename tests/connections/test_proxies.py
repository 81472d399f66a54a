"""A tool's requests go through the machine's proxy, and its grants hold all the same."""

import base64

import pytest
from connections.proxy import Proxy
from connections.tools import both_pythons, idle_unless_told, said
from control.calls import newest_run
from harness.loopback import Server, free_port

in_python = pytest.mark.parametrize("runtime", ["python"], indirect=True)


@pytest.fixture
def secure_server(certificate):
    server = Server()
    server.socket = certificate.context.wrap_socket(server.socket, server_side=True)
    with server:
        yield server


@pytest.fixture
def proxy(crib, server, other_server, secure_server):
    for name in [name for name in crib.env if name.upper().endswith("_PROXY")]:
        del crib.env[name]
    with Proxy(server, other_server, secure_server) as proxy:
        yield proxy


@pytest.fixture
def page(server):
    return server.route("/page", "the page")


def test_each_runtime_goes_through_it_and_keeps_to_its_grants(
    crib, install_probe, proxy, server, other_server, page
):
    probe = install_probe(permissions={"net": [server.host]})
    crib.env["HTTP_PROXY"] = proxy.url
    assert probe.answer("get", page) == {"text": "the page"}
    assert [effect["url"] for effect in newest_run(crib, "probe")["effects"]] == [page]

    forbidden = other_server.route("/")
    away = server.route("/away", status=302, headers={"Location": forbidden})
    for url in (forbidden, away, f"{proxy.url}/"):
        assert probe.error("get", url)["code"] == "PERMISSION_DENIED"
    assert proxy.heard == [("GET", page), ("GET", away)]
    assert probe.answer("variable", "HTTP_PROXY")["text"] in ("", None)


@both_pythons
def test_a_python_socket_does_too(crib, runtime, proxy, server, page):
    code = """
        from urllib.request import urlopen

        def subject(text):
            return text and urlopen(text).read().decode()
    """
    crib.install(idle_unless_told(runtime, code, permissions={"net": [server.host]}))
    crib.env["http_proxy"] = proxy.url
    assert crib.answer("subject", {"text": page}) == "the page"
    assert proxy.heard == [("GET", page)]


@in_python
def test_which_variable_applies(crib, install_probe, proxy, server, page):
    probe = install_probe(permissions={"net": [server.host]})
    for variables, is_proxied in [
        ({}, False),
        ({"ALL_PROXY": proxy.url}, True),
        ({"http_proxy": proxy.host}, True),
        ({"HTTPS_PROXY": proxy.url}, False),
        ({"HTTP_PROXY": proxy.url, "NO_PROXY": "example.com"}, True),
        ({"HTTP_PROXY": proxy.url, "NO_PROXY": "example.com, 127.0.0.1"}, False),
        ({"HTTP_PROXY": proxy.url, "no_proxy": "127.0.0.0/8"}, False),
        ({"HTTP_PROXY": proxy.url, "NO_PROXY": "*"}, False),
    ]:
        proxy.heard.clear()
        probe.crib = crib.with_env(**variables)
        assert probe.answer("get", page) == {"text": "the page"}
        assert bool(proxy.heard) == is_proxied, variables


@in_python
def test_the_setting_comes_before_the_variables(crib, install_probe, proxy, server, page):
    probe = install_probe(permissions={"net": [server.host]})
    crib.env["HTTP_PROXY"] = f"http://127.0.0.1:{free_port()}"
    assert probe.error("get", page)["code"] == "BACKEND_CONNECTION_FAILED"
    assert server.requests == []

    crib.run("config", "set", "proxy", proxy.url)
    assert probe.answer("get", page) == {"text": "the page"}
    crib.env["NO_PROXY"] = "127.0.0.1"
    assert probe.answer("get", page) == {"text": "the page"}
    assert proxy.heard == [("GET", page)]
    assert crib.refusal("config", "set", "proxy", "not a proxy")["code"] == "INVALID_INPUT"


@in_python
def test_https_is_tunnelled_so_the_proxy_sees_no_secret(
    crib, install_probe, proxy, secure_server, certificate_folder
):
    host = secure_server.host
    secure_server.route("/orders", "taken")
    crib.run("secret", "set", "API_TOKEN", stdin="made-up-token-7731")
    probe = install_probe(permissions={"net": [host], "secrets": {"API_TOKEN": [host]}})
    crib.env["HTTPS_PROXY"] = f"http://office:made-up-pass@{proxy.host}"
    untrusted = probe.error("post", f"https://{host}/orders")
    assert "certificate" in said(untrusted).lower() and "made-up-pass" not in said(untrusted)

    crib.env["SSL_CERT_FILE"] = str(certificate_folder / "authority.pem")
    assert probe.answer("post", f"https://{host}/orders") == {"text": "taken"}
    assert set(proxy.heard) == {("CONNECT", host)}
    assert set(proxy.logins) == {"Basic " + base64.b64encode(b"office:made-up-pass").decode()}
    [request] = secure_server.requests
    assert request.headers["Authorization"] == "Bearer made-up-token-7731"
    assert "Proxy-Authorization" not in request.headers
