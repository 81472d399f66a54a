"""Servers on loopback that speak other protocols than HTTP, and a certificate for them."""

import datetime
import ipaddress
import socketserver
import ssl
import threading

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from harness.loopback import free_port


class Certificate:
    """One for this machine, from an authority that nobody else trusts."""

    def __init__(self, folder):
        authority_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        authority = x509.Name.from_rfc4514_string("CN=Test authority,O=Prüfstelle,C=DE")

        def issue(subject, holder, *extensions):
            now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
            serial = x509.random_serial_number()
            builder = x509.CertificateBuilder(
                authority, subject, holder.public_key(), serial, now - day, now + 20_000 * day
            )
            for extension in (
                x509.SubjectKeyIdentifier.from_public_key(holder.public_key()),
                x509.AuthorityKeyIdentifier.from_issuer_public_key(authority_key.public_key()),
                *extensions,
            ):
                builder = builder.add_extension(extension, critical=False)
            signed = builder.sign(authority_key, hashes.SHA256())
            return signed.public_bytes(serialization.Encoding.PEM)

        addresses = [x509.IPAddress(ipaddress.ip_address(each)) for each in ("127.0.0.1", "::1")]
        names = x509.SubjectAlternativeName([x509.DNSName("localhost"), *addresses])
        link = x509.UniformResourceIdentifier("http://authority.invalid/")
        links = (
            x509.AuthorityInformationAccess([x509.AccessDescription(x509.OID_OCSP, link)]),
            x509.CRLDistributionPoints([x509.DistributionPoint([link], None, None, None)]),
        )
        self.authority = issue(authority, authority_key, x509.BasicConstraints(True, None)).decode()
        own = issue(x509.Name.from_rfc4514_string("CN=localhost"), key, names, *links)
        private = key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        (folder / "server.pem").write_bytes(own + private)
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(folder / "server.pem")


class TcpServer(socketserver.ThreadingTCPServer):
    """Runs `converse(server, socket)` for each connection. It notes what it hears in `heard`."""

    daemon_threads = True

    def __init__(self, converse, certificate=None):
        super().__init__(("127.0.0.1", free_port()), None)
        self.converse = converse
        self.certificate = certificate
        self.heard = []
        self.port = self.server_address[1]
        self.host = f"127.0.0.1:{self.port}"

    def secure(self, connection):
        return self.certificate.context.wrap_socket(connection, server_side=True)

    def finish_request(self, connection, _address):
        self.converse(self, connection)

    def handle_error(self, *_):
        """A client that rejects the certificate just leaves."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def shout(_server, connection):
    """Answers each piece in capitals."""
    while data := connection.recv(65536):
        connection.sendall(data.upper())


def shout_securely(server, connection):
    with server.secure(connection) as secured:
        shout(server, secured)


def smtp(server, connection):
    """Takes mail, but only after STARTTLS."""
    connection.sendall(b"220 ready\r\n")
    for line in connection.makefile("rb", 0):
        if line.upper().startswith(b"STARTTLS"):
            break
        greeting = line.upper().startswith(b"EHLO")
        connection.sendall(b"250-hello\r\n250 STARTTLS\r\n" if greeting else b"530 use TLS\r\n")
    connection.sendall(b"220 go on\r\n")
    with server.secure(connection) as secured, secured.makefile("rb") as lines:
        for line in lines:
            verb = line[:4].upper()
            if verb == b"DATA":
                secured.sendall(b"354 go on\r\n")
                server.heard.append(b"".join(iter(lines.readline, b".\r\n")))
            secured.sendall(b"221 bye\r\n" if verb == b"QUIT" else b"250 fine\r\n")
