"""What sockets do where the host's streams differ from the kernel's."""

import pytest

CONNECT = "import socket, ssl; plain = socket.create_connection(('db.test', 5432))\n"
SECURE = "secured = ssl.create_default_context().wrap_socket(plain, server_hostname='db.test')\n"


def warnings(host):
    return [request["message"] for request in host.requests if request["op"] == "warn"]


def test_a_name_that_is_only_looked_up_is_not_passed_off_as_an_address(host):
    assert "ok" in host.body("import socket; return socket.getaddrinfo('db.test', 80)")
    assert ["db.test was not looked up" in warning for warning in warnings(host)] == [True]


def test_the_certificate_on_a_net_grant_is_an_error_and_not_empty(host, streams):
    error = host.body(CONNECT + SECURE + "return secured.getpeercert().get('notAfter')")["error"]
    assert "certificate" in error["message"]
    assert "permissions.tcp" in error["suggestion"]


def test_what_came_before_the_handshake_does_not_pass_for_verified(host, streams):
    streams.http, streams.server = False, lambda _: b"go on, and more"
    error = host.body(CONNECT + "plain.recv(5)\n" + SECURE)["error"]
    assert "before the TLS handshake" in error["message"]
    assert streams.opened[0]["tls"] == []


def test_a_version_of_tls_that_the_tool_forbids_is_an_error(host, streams):
    streams.http, streams.server = False, lambda _: b""
    statements = "c = ssl.SSLContext(); c.maximum_version = 0x303; c.wrap_socket(plain)"
    assert "TLSv1.3" in host.body(CONNECT + statements)["error"]["message"]


def test_a_refusal_is_not_a_closed_port(host):
    host.replies["socket_open"] = {"error": {"code": "PERMISSION_DENIED", "message": "No."}}
    error = host.body("import socket; return socket.socket().connect_ex(('db.test', 1))")["error"]
    assert error["code"] == "PERMISSION_DENIED"


def test_a_thread_that_waits_lets_another_send(host, streams):
    streams.http, streams.server = False, bytes.upper
    statements = """from concurrent.futures import ThreadPoolExecutor
import threading
reading = ThreadPoolExecutor().submit(plain.recv, 9)
threading.Timer(0.05, plain.send, [b'late']).start()
return reading.result().decode()"""
    assert host.body(CONNECT + statements) == {"ok": "LATE"}


@pytest.mark.parametrize("sender", ["plain", "far"])
def test_the_systems_descriptors_are_awaited_beside_the_hosts(host, streams, sender):
    streams.http, streams.server = False, bytes.upper
    statements = f"""import select
near, far = socket.socketpair()
{sender}.send(b'x')
return [each is plain for each in select.select([plain, near], [], [])[0]]"""
    assert host.body(CONNECT + statements) == {"ok": [sender == "plain"]}
