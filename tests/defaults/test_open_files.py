"""What a tool leaves in a buffer reaches the disk, or the call says that it did not."""

import gzip
import tarfile
import zipfile
from pathlib import Path

import pytest
from runtimes.specs import spec

WRITES = {"write": ["$PROJECT"]}

# Each function leaves "paid" on its way to the file `text`.
LEAVER = """
    import atexit, csv, gc, gzip, io, logging, logging.handlers, os, pathlib, tarfile, zipfile

    kept = []

    class Journal:
        def __init__(self, file):
            self.file, self.lines, self.itself = file, ["paid"], self

        def __del__(self):
            self.file.writelines(self.lines)

    def keep(thing):
        kept.append(thing)
        return thing

    def module_level(path):
        keep(open(path, "w")).write("paid")

    def by_pathlib(path):
        keep(pathlib.Path(path).open("ab")).write(b"paid")

    def by_descriptor(path):
        keep(os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT), "w+")).write("paid")

    def by_layers(path):
        keep(io.TextIOWrapper(io.BufferedWriter(io.FileIO(path, "w")))).write("paid")

    def in_a_cycle(path):
        cycle = [open(path, "w")]
        cycle.append(cycle)
        cycle[0].write("paid")

    def by_finalizer(path):
        keep(Journal(open(path, "w")))

    def by_generator(path):
        def lines():
            with open(path, "w") as file:
                try:
                    yield
                finally:
                    file.write("paid")
        next(keep(lines()))

    def by_csv(path):
        keep(csv.writer(open(path, "w"), lineterminator="")).writerow(["paid"])

    def by_gzip(path):
        keep(gzip.open(path, "wt")).write("paid")

    def by_gzip_over_a_file(path):
        keep(gzip.GzipFile(fileobj=keep(open(path, "wb")), mode="wb")).write(b"paid")
        gc.collect()

    def by_zip(path):
        keep(zipfile.ZipFile(path, "w")).writestr("entry", "paid")

    def by_zip_member(path):
        keep(keep(zipfile.ZipFile(path, "w")).open("entry", "w")).write(b"paid")

    def by_tar(path):
        entry = tarfile.TarInfo("entry")
        entry.size = 4
        keep(tarfile.open(path, "w:gz")).addfile(entry, io.BytesIO(b"paid"))

    def by_logging(path):
        target = logging.FileHandler(path)
        target.terminator = ""
        logging.getLogger("books").addHandler(logging.handlers.MemoryHandler(9, target=target))
        logging.getLogger("books").warning("paid")

    def by_atexit(path):
        atexit.register(keep(open(path, "w")).write, "paid")

    def then_a_crash(path):
        module_level(path)
        raise ValueError("after the write")

    def to_a_closed_file(path):
        with open(path, "wb") as file:
            keep(gzip.GzipFile(fileobj=file, mode="wb")).write(b"paid")

    def by_a_refused_atexit(path):
        atexit.register(pathlib.Path("../outside").write_text, "paid")

    def subject(text):
        for name in text.split():
            if name in globals():
                globals()[name](name)
        return "saved"
"""


def gunzip(path):
    return gzip.decompress(path.read_bytes())


def unzip(path):
    with zipfile.ZipFile(path) as archive:
        return archive.read("entry")


def untar(path):
    with tarfile.open(path) as archive:
        return archive.extractfile("entry").read()


READERS = {
    "module_level": Path.read_bytes,
    "by_pathlib": Path.read_bytes,
    "by_descriptor": Path.read_bytes,
    "by_layers": Path.read_bytes,
    "by_finalizer": Path.read_bytes,
    "by_generator": Path.read_bytes,
    "by_csv": Path.read_bytes,
    "by_gzip": gunzip,
    "by_gzip_over_a_file": gunzip,
    "by_zip": unzip,
    "by_zip_member": unzip,
    "by_tar": untar,
    "by_logging": Path.read_bytes,
    "by_atexit": Path.read_bytes,
    # Last: a collection during the call may close it in the wrong order, as in any Python program.
    "in_a_cycle": Path.read_bytes,
}


@pytest.mark.parametrize("runtime", ["python", "native-python"], indirect=True)
def test_python_ends_a_call_as_it_ends_a_program(crib, runtime):
    crib.install(spec(runtime, LEAVER, permissions=WRITES))
    assert crib.answer("subject", {"text": " ".join(READERS)}) == "saved"
    found = {name: read(crib.project / name) for name, read in READERS.items()}
    assert found == dict.fromkeys(READERS, b"paid")

    assert "after the write" in crib.error("subject", {"text": "then_a_crash"})["message"]
    assert not (crib.project / "then_a_crash").exists()

    assert "closed file" in crib.error("subject", {"text": "to_a_closed_file"})["message"]
    assert crib.error("subject", {"text": "by_a_refused_atexit"})["code"] == "PERMISSION_DENIED"


def test_javascript_finishes_or_reports_what_it_did_not_await(crib):
    code = """
        import { writeFile } from 'node:fs/promises';

        export function subject({ text }) {
          if (text === 'forgotten') writeFile(text, 'paid');
          if (text === 'debounced') setTimeout(() => writeFile(text, 'paid'), 50);
          if (text === 'refused') writeFile('../outside', 'paid');
          if (text === 'distant') setTimeout(() => writeFile(text, 'paid'), 3_600_000);
          return 'saved';
        }
    """
    crib.install(spec("javascript", code, permissions=WRITES))
    for name in ("forgotten", "debounced"):
        assert crib.answer("subject", {"text": name}) == "saved"
        assert (crib.project / name).read_text() == "paid"
    assert crib.error("subject", {"text": "refused"})["code"] == "PERMISSION_DENIED"
    assert "timers" in crib.call("subject", {"text": "distant"})["warnings"][0]
