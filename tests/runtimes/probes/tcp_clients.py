"""A tool that talks to a port on loopback in the way that `action` names."""

import asyncio
import select
import selectors
import smtplib
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor

HOST = "127.0.0.1"
WORDS = [b"one", b"two", b"three"]


def trusting(authority):
    context = ssl.create_default_context(cadata=authority or None)
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def half_close(port, _authority):
    with socket.create_connection((HOST, port)) as connection:
        connection.sendall(b"ab" * 20_000)
        first = connection.recv(3, socket.MSG_PEEK | socket.MSG_WAITALL)
        connection.shutdown(socket.SHUT_WR)
        return [first.decode(), len(connection.makefile("rb").read())]


def silence(port, _authority):
    raised = []
    with socket.create_connection((HOST, port)) as connection:
        for timeout in (0, 0.02):
            connection.settimeout(timeout)
            try:
                connection.recv(1)
            except OSError as error:
                raised.append(type(error).__name__)
    return raised


def readiness(port, _authority):
    quiet, busy = (socket.create_connection((HOST, port)) for _ in range(2))
    before = select.select([quiet, busy], [busy], [], 0)
    busy.send(b"x")
    with selectors.DefaultSelector() as selector:
        selector.register(quiet, selectors.EVENT_READ, "quiet")
        selector.register(busy, selectors.EVENT_READ, "busy")
        return [list(map(len, before)), [key.data for key, _ in selector.select()]]


def pool(port, _authority):
    def ask(word):
        with socket.create_connection((HOST, port)) as connection:
            connection.sendall(word)
            return connection.recv(len(word), socket.MSG_WAITALL).decode()

    with ThreadPoolExecutor(3) as executor:
        return list(executor.map(ask, WORDS))


def tasks(port, authority):
    async def ask(word):
        context = trusting(authority) if authority else None
        reader, writer = await asyncio.open_connection(HOST, port, ssl=context)
        writer.write(word)
        answer = await reader.readexactly(len(word))
        writer.close()
        await writer.wait_closed()
        return answer.decode()

    async def ask_all():
        return await asyncio.gather(*map(ask, WORDS))

    return asyncio.run(ask_all())


def certificate(port, authority):
    with trusting(authority).wrap_socket(socket.socket(), server_hostname="localhost") as secured:
        secured.connect((HOST, port))
        secured.sendall(b"x")
        return [secured.recv(1).decode(), secured.version(), repr(secured.getpeercert())]


def unverified(port, _authority):
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with context.wrap_socket(socket.create_connection((HOST, port))) as secured:
        secured.sendall(b"x")
        return [secured.recv(1).decode(), secured.getpeercert()]


def distrust(port, _authority):
    try:
        return certificate(port, "")
    except ssl.SSLCertVerificationError as error:
        return error.reason


def closed_port(port, _authority):
    try:
        socket.create_connection((HOST, port))
    except ConnectionRefusedError as error:
        return socket.socket().connect_ex((HOST, port)) == error.errno
    return "open"


def mail(port, authority):
    with smtplib.SMTP(HOST, port, timeout=60) as client:
        client.starttls(context=trusting(authority))
        return client.sendmail("tool@example.com", ["team@example.com"], "Subject: hi\n\nsent")


def subject(action, port, authority):
    return action and globals()[action](port, authority)
