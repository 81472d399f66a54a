"""A certificate authority of the tests' own."""

import datetime
import ipaddress

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM
LOOPBACK = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])


class Certificate:
    """With no issuer it signs itself and may sign others, as `openssl req -x509` has it."""

    def __init__(self, name, issuer=None, names=None, days_left=1):
        self.name = x509.Name.from_rfc4514_string(f"CN={name}")
        self.key = ec.generate_private_key(ec.SECP256R1())
        signer, now = issuer or self, datetime.datetime.now(datetime.UTC)
        builder = x509.CertificateBuilder(
            signer.name,
            self.name,
            self.key.public_key(),
            x509.random_serial_number(),
            now - datetime.timedelta(days=7),
            now + datetime.timedelta(days=days_left),
        ).add_extension(x509.BasicConstraints(issuer is None, None), critical=True)
        if names:
            builder = builder.add_extension(names, critical=False)
        self.pem = builder.sign(signer.key, hashes.SHA256()).public_bytes(PEM)

    @property
    def key_pem(self):
        form = serialization.PrivateFormat.PKCS8
        return self.key.private_bytes(PEM, form, serialization.NoEncryption())
