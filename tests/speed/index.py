"""A package index on loopback, with small wheels that the tests write."""

import hashlib
import io
import zipfile
from textwrap import dedent


def metadata(name, version):
    return f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"


def wheel(name, version, files):
    """The same files give the same bytes, so a later run finds its packages in the cache."""
    info = f"{name}-{version}.dist-info"
    files = {path: dedent(text).lstrip("\n") for path, text in files.items()}
    files[f"{info}/METADATA"] = metadata(name, version)
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return packed.getvalue()


class Index:
    def __init__(self, server):
        self._server = server
        self._links = {}

    def publish(self, name, files, version="1.0"):
        """Gives the requirement that pins it."""
        content = wheel(name, version, files)
        digest = hashlib.sha256(content).hexdigest()
        file = f"{name}-{version}-py3-none-any.whl"
        url = self._server.route(f"/files/{digest}/{file}", content)
        self._server.route(f"/files/{digest}/{file}.metadata", metadata(name, version))
        links = self._links.setdefault(name, {})
        links[version] = f'<a href="{url}#sha256={digest}" data-core-metadata="true">{file}</a>'
        headers = {"Content-Type": "text/html", "Cache-Control": "no-store"}
        self._server.route(f"/simple/{name}/", "".join(links.values()), headers=headers)
        return f"{name}=={version}"

    def use_in(self, crib):
        """Makes this the only index that the library asks."""
        crib.env = {key: value for key, value in crib.env.items() if not key.startswith("UV_")}
        crib.env |= {"UV_DEFAULT_INDEX": self._server.url("/simple"), "UV_NO_CONFIG": "1"}
