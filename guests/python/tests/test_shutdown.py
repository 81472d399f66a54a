"""The end of a call: threads, full disks, and what must not count as a loss."""

import os

import pytest

needs_full_disk = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


def test_threads_and_pools_finish_and_daemons_are_left(host):
    outcome = host.body("""
        import concurrent.futures, pathlib, threading, time
        def write(name):
            time.sleep(0.1)
            pathlib.Path(name).write_text("late")
        global pool
        pool = concurrent.futures.ThreadPoolExecutor(1)
        pool.submit(write, "pooled")
        threading.Thread(target=write, args=["threaded"]).start()
        threading.Thread(target=threading.Event().wait, daemon=True).start()
    """)
    assert outcome == {"ok": None}
    assert sorted(path.name for path in host.scratch.iterdir()) == ["pooled", "threaded"]


@needs_full_disk
@pytest.mark.parametrize(
    "statement",
    [
        "kept = open('/dev/full', 'w'); kept.write('x')",
        "kept = gzip.open('/dev/full', 'wt'); kept.write('x')",
        "kept = zipfile.ZipFile(open('/dev/full', 'wb'), 'w')",
        "logging.basicConfig(filename='/dev/full'); logging.error('x')",
    ],
)
def test_a_full_disk_fails_the_call_and_spares_other_files(host, statement):
    error = host.body(f"""
        import gzip, logging, zipfile
        global before, kept, after
        before = open("before", "w"); before.write("1")
        {statement}
        after = open("after", "w"); after.write("2")
    """)["error"]
    assert "The tool returned, but" in error["message"]
    assert "No space left" in error["message"]
    assert [(host.scratch / name).read_text() for name in ("before", "after")] == ["1", "2"]


@needs_full_disk
def test_the_tools_own_error_comes_first(host):
    outcome = host.body("global f; f = open('/dev/full', 'w'); f.write('x'); 1 / 0")
    assert outcome["error"]["message"].startswith("ZeroDivisionError")


@pytest.mark.parametrize(
    "statement",
    [
        "kept = open('a', 'w'); kept.detach()",
        "kept = open('a', 'w'); os.close(kept.fileno())",
        "kept = io.BytesIO(b'x'); kept = [kept, kept.getbuffer()]",
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer)",
        "r, w = os.pipe(); os.close(r); kept = open(w, 'w'); kept.write('x')",
        "kept = open('a', 'w'); logging.basicConfig(stream=kept); kept.close()",
        "kept = tempfile.NamedTemporaryFile(), tempfile.TemporaryDirectory()",
        "kept = mock.MagicMock(), asyncio.new_event_loop()",
        "gc.unfreeze()",
    ],
)
def test_what_loses_nothing_keeps_the_result(host, statement):
    outcome = host.body(f"""
        import asyncio, gc, io, logging, os, sys, tempfile
        from unittest import mock
        global kept
        {statement}
        return 1
    """)
    assert outcome == {"ok": 1}
