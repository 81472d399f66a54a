"""Reads a verified X.509 certificate into the form that `getpeercert` gives."""

import calendar
import ipaddress
from collections.abc import Iterator

_ATTRIBUTES = {
    "2.5.4.3": "commonName",
    "2.5.4.4": "surname",
    "2.5.4.5": "serialNumber",
    "2.5.4.6": "countryName",
    "2.5.4.7": "localityName",
    "2.5.4.8": "stateOrProvinceName",
    "2.5.4.9": "streetAddress",
    "2.5.4.10": "organizationName",
    "2.5.4.11": "organizationalUnitName",
    "2.5.4.15": "businessCategory",
    "2.5.4.17": "postalCode",
    "2.5.4.42": "givenName",
    "2.5.4.97": "organizationIdentifier",
    "0.9.2342.19200300.100.1.25": "domainComponent",
    "1.2.840.113549.1.9.1": "emailAddress",
    "1.3.6.1.4.1.311.60.2.1.1": "jurisdictionLocalityName",
    "1.3.6.1.4.1.311.60.2.1.2": "jurisdictionStateOrProvinceName",
    "1.3.6.1.4.1.311.60.2.1.3": "jurisdictionCountryName",
}
_ACCESS_METHODS = {"1.3.6.1.5.5.7.48.1": "OCSP", "1.3.6.1.5.5.7.48.2": "caIssuers"}
_ALTERNATIVE_NAMES, _REVOCATION_LISTS, _AUTHORITY_ACCESS = (
    "2.5.29.17",
    "2.5.29.31",
    "1.3.6.1.5.5.7.1.1",
)

# DER tags.
_VERSION, _EXTENSIONS, _UTC_TIME, _URI, _IP_ADDRESS, _CONSTRUCTED = 0xA0, 0xA3, 23, 0x86, 0x87, 0x20
_NAME_KINDS = {0x81: "email", 0x82: "DNS", _URI: "URI"}
_ENCODINGS = {20: "latin-1", 28: "utf-32-be", 30: "utf-16-be"}


def describe(der: bytes) -> dict[str, object]:
    fields = list(_elements(_contents(_contents(der)[0])[0]))
    version = fields.pop(0)[1][-1] + 1 if fields[0][0] == _VERSION else 1
    serial, _, issuer, validity, subject = (content for _, content in fields[:5])
    start, end = (_time(*element) for element in _elements(validity))
    described: dict[str, object] = {
        "subject": _name(subject),
        "issuer": _name(issuer),
        "version": version,
        "serialNumber": (serial.lstrip(b"\0") or b"\0").hex().upper(),
        "notBefore": start,
        "notAfter": end,
    }
    if fields[-1][0] == _EXTENSIONS:
        for extension in _contents(_contents(fields[-1][1])[0]):
            identifier, *_, value = _contents(extension)
            described.update(_extension(_oid(identifier), value))
    return described


def _extension(identifier: str, value: bytes) -> dict[str, tuple[object, ...]]:
    found: dict[str, tuple[object, ...]] = {}
    if identifier == _ALTERNATIVE_NAMES:
        names = _elements(_contents(value)[0])
        found["subjectAltName"] = tuple(_alternative_name(*name) for name in names)
    elif identifier == _REVOCATION_LISTS:
        found["crlDistributionPoints"] = tuple(_uris(value))
    elif identifier == _AUTHORITY_ACCESS:
        for access in _contents(_contents(value)[0]):
            if key := _ACCESS_METHODS.get(_oid(_contents(access)[0])):
                found[key] = (*found.get(key, ()), *_uris(access))
    return found


def _alternative_name(tag: int, content: bytes) -> tuple[str, str]:
    if tag in _NAME_KINDS:
        return _NAME_KINDS[tag], content.decode("latin-1")
    if tag != _IP_ADDRESS:
        return "othername", "<unsupported>"
    address = ipaddress.ip_address(content)
    if address.version == 4:
        return "IP Address", str(address)
    return "IP Address", ":".join(f"{int(part, 16):X}" for part in content.hex(":", 2).split(":"))


def _uris(data: bytes) -> Iterator[str]:
    for tag, content in _elements(data):
        if tag == _URI:
            yield content.decode("latin-1")
        elif tag & _CONSTRUCTED:
            yield from _uris(content)


def _name(data: bytes) -> tuple[object, ...]:
    return tuple(tuple(map(_attribute, _contents(part))) for part in _contents(data))


def _attribute(data: bytes) -> tuple[str, str]:
    (_, identifier), (tag, value) = _elements(data)
    oid = _oid(identifier)
    return _ATTRIBUTES.get(oid, oid), value.decode(_ENCODINGS.get(tag, "utf-8"))


def _time(tag: int, content: bytes) -> str:
    text = content.decode()
    if tag == _UTC_TIME:
        text = ("20" if text < "50" else "19") + text
    month, day = calendar.month_abbr[int(text[4:6])], int(text[6:8])
    return f"{month} {day:2} {text[8:10]}:{text[10:12]}:{text[12:14]} {text[:4]} GMT"


def _oid(content: bytes) -> str:
    numbers, number = [], 0
    for byte in content:
        number = number << 7 | byte & 0x7F
        if byte < 0x80:
            numbers.append(number)
            number = 0
    first = min(numbers[0] // 40, 2)
    return ".".join(map(str, (first, numbers[0] - 40 * first, *numbers[1:])))


def _contents(data: bytes) -> list[bytes]:
    return [content for _, content in _elements(data)]


def _elements(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Yields the tag and the content of each DER element that lies directly in `data`."""
    at = 0
    while at < len(data):
        tag, length = data[at : at + 2]
        at += 2
        if length & 0x80:
            width = length & 0x7F
            length = int.from_bytes(data[at : at + width])
            at += width
        yield tag, data[at : at + length]
        at += length
