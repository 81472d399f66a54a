"""The usual clients log in to PostgreSQL, Redis and a mail server, over verified TLS."""

import email
import email.policy
import os
from pathlib import Path

import pytest
from connections.servers import PASSWORD, MailServer, postgres_with_tls, redis_with_tls
from connections.tools import both_pythons, idle_unless_told, said
from control.calls import newest_run

PREAMBLE = """
import os, pathlib, ssl

AUTHORITY = str(pathlib.Path(__file__).with_name("authority.txt"))
PASSWORD = os.environ["PASSWORD"]

def trusting():
    context = ssl.create_default_context(cafile=AUTHORITY)
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
"""


def required(variable):
    return os.environ.get(variable) or pytest.skip(f"{variable} is not set")


@pytest.fixture(scope="module")
def postgres(certificate, certificate_folder):
    programs = Path(required("TOOLCRIB_TEST_POSTGRES")).resolve()
    with postgres_with_tls(programs, certificate_folder) as cluster:
        yield cluster


@pytest.fixture
def install_client(crib, certificate):
    def install(runtime, code, port, *dependencies):
        crib.run("secret", "set", "PASSWORD", stdin=PASSWORD)
        client = idle_unless_told(
            runtime,
            code,
            permissions={"tcp": [f"localhost:{port}"], "reveal": ["PASSWORD"]},
            dependencies=dependencies,
            files={"authority.txt": certificate.authority},
        )
        crib.install(client | {"code": PREAMBLE + client["code"]})

    return install


@pytest.mark.parametrize(
    ("runtime", "package", "module", "options"),
    [
        ("python", "pg8000", "pg8000.dbapi", "database='postgres', ssl_context=trusting()"),
        (
            "native-python",
            "psycopg[binary]",
            "psycopg",
            "dbname='postgres', sslmode='verify-full', sslrootcert=AUTHORITY",
        ),
    ],
    indirect=["runtime"],
    ids=["pg8000", "psycopg"],
)
def test_postgres(crib, install_client, postgres, runtime, package, module, options):
    code = f"""
        import {module} as driver

        def subject(text):
            if not text:
                return text
            where = dict(host="localhost", port={postgres.port}, user="crib", password=PASSWORD)
            cursor = driver.connect(**where, {options}).cursor()
            cursor.execute(text)
            rows = cursor.fetchall()
            return [len(rows), *rows[-1]]
    """
    install_client(runtime, code, postgres.port, package)
    secured = "select ssl, 'Zürich' from pg_stat_ssl where pid = pg_backend_pid()"
    assert crib.answer("subject", {"text": secured}) == [1, True, "Zürich"]
    effects = newest_run(crib, "subject")["effects"]
    connections = [effect["address"] for effect in effects if effect["kind"] == "connect"]
    assert connections == [f"localhost:{postgres.port}"]

    many = "select n, repeat('x', 500) from generate_series(1, 4000) n"
    assert crib.answer("subject", {"text": many}) == [4000, 4000, "x" * 500]
    assert "no_such_table" in crib.error("subject", {"text": "table no_such_table"})["message"]

    crib.run("secret", "set", "PASSWORD", stdin="a-password-that-is-wrong")
    assert "password authentication failed" in said(crib.error("subject", {"text": secured}))


@both_pythons
def test_redis(crib, install_client, runtime, certificate_folder):
    with redis_with_tls(required("TOOLCRIB_TEST_REDIS"), certificate_folder) as port:
        code = f"""
            import redis

            def subject(text):
                if not text:
                    return text
                client = redis.Redis(
                    "localhost", {port}, password=PASSWORD, ssl=True, ssl_ca_certs=AUTHORITY
                )
                listener = client.pubsub()
                listener.subscribe("news")
                listener.get_message(timeout=60)
                client.publish("news", text)
                return [client.incr("calls"), listener.get_message(timeout=60)["data"].decode()]
        """
        install_client(runtime, code, port, "redis")
        assert crib.answer("subject", {"text": "first"}) == [1, "first"]
        assert crib.answer("subject", {"text": "second"}) == [2, "second"]


@both_pythons
def test_mail(crib, install_client, runtime, certificate):
    with MailServer(certificate) as server:
        code = f"""
            import smtplib
            from email.message import EmailMessage

            def subject(text):
                if not text:
                    return text
                message = EmailMessage()
                message["From"], message["To"] = "tool@example.com", "team@example.com"
                message["Subject"] = text
                message.set_content("The report is attached.")
                message.add_attachment(bytes(range(256)) * 1000, "application", "octet-stream")
                with smtplib.SMTP("localhost", {server.port}, timeout=60) as client:
                    client.starttls(context=trusting())
                    client.login("tool", PASSWORD)
                    return client.send_message(message)
        """
        install_client(runtime, code, server.port)
        assert crib.answer("subject", {"text": "Grüße"}) == {}
    [envelope] = server.envelopes
    message = email.message_from_bytes(envelope.content, policy=email.policy.default)
    [attachment] = message.iter_attachments()
    assert (envelope.rcpt_tos, message["Subject"]) == (["team@example.com"], "Grüße")
    assert attachment.get_content() == bytes(range(256)) * 1000
