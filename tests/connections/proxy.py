"""A forward proxy on loopback, which leads only to the servers that it is given."""

import select
import socket
import urllib.parse

from runtimes.tcp_servers import TcpServer


class Proxy(TcpServer):
    """`heard` has the method and target of each request, and `logins` its credentials."""

    def __init__(self, *servers):
        super().__init__(Proxy.forward)
        self.ports = {server.port for server in servers}
        self.url = f"http://{self.host}"
        self.logins = []

    def forward(self, client):
        with client.makefile("rb", 0) as lines:
            method, target, version = lines.readline().decode().split()
            headers = [line.decode() for line in iter(lines.readline, b"\r\n")]
        own = [line for line in headers if line.lower().startswith("proxy-authorization:")]
        self.logins += [line.partition(":")[2].strip() for line in own]
        self.heard.append((method, target))
        url = urllib.parse.urlsplit(f"//{target}" if method == "CONNECT" else target)
        if url.port not in self.ports:
            client.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
            return
        with socket.create_connection(("127.0.0.1", url.port)) as onward:
            if method == "CONNECT":
                client.sendall(b"HTTP/1.1 200 Connected\r\n\r\n")
            else:
                rest = "".join(line for line in headers if line not in own)
                onward.sendall(f"{method} {url.path} {version}\r\n{rest}\r\n".encode())
            relay(client, onward)


def relay(one, other):
    peers = {one: other, other: one}
    while True:
        source = select.select(peers, [], [])[0][0]
        if not (data := source.recv(65536)):
            return
        peers[source].sendall(data)
