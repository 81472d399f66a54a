"""Scheduled tasks. libfaketime sets the clock that Toolcrib reads."""

from datetime import datetime
from pathlib import Path

import pytest
from agent.conversation import dispatch, perform
from agent.streaming_model import call, respond
from harness.waiting import until
from harness.window import Window

TASK = {"name": "Plants", "prompt": "Water the plants."}


@pytest.fixture
def clock(crib):
    """Sets the time, in UTC, at which each later process starts."""
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    if not library:
        pytest.skip("libfaketime is not installed")
    crib.env |= {"LD_PRELOAD": str(library), "FAKETIME_DONT_FAKE_MONOTONIC": "1", "TZ": "UTC"}
    return lambda time: crib.env.update(FAKETIME=f"@{datetime.fromisoformat(time)}")


def create(crib, **when):
    return crib.answer("scheduler:create_scheduled_task", TASK | when)


def shown(crib, number=1):
    return crib.answer("scheduler:show_task", {"id": number})


def finished(crib, runs, number=1):
    def probe():
        task = shown(crib, number)
        return task["runs"] >= runs and task["last_run"]["state"] == "done" and task

    task = until(probe)
    assert task["runs"] == runs
    return task


def test_an_agent_creates_runs_awaits_and_deletes_a_task(crib, model):
    created, listed, _, waited, _, gone = perform(
        crib,
        model,
        call("scheduler:create_scheduled_task", TASK),
        call("scheduler__list_tasks"),
        call("scheduler:run_task", id=1),
        respond("Watered."),
        call("scheduler:wait_for_task", id=1),
        call("scheduler:delete_scheduled_task", id=1),
        call("scheduler:show_task", id=1),
    )
    assert listed == [created] and created["next_at"] is None
    assert (waited["runs"], waited["last_run"]["outcome"]) == (1, "Watered.")
    assert "no task 1" in gone["error"]["message"] and crib.run("tasks") == []


def test_a_task_that_a_command_starts_is_run_to_its_end(crib, model):
    create(crib)
    model.will_say(call("wait", seconds=0.5), respond("Watered."))
    crib.answer("scheduler:run_task", {"id": 1})
    assert shown(crib)["last_run"]["outcome"] == "Watered."


@pytest.mark.parametrize(
    "when, why",
    [
        ({"cron": "every day"}, "cron"),
        ({"cron": "0 0 30 2 *"}, "cron"),
        ({"at": "2001-01-01T09:00"}, "still to come"),
        ({"at": "soon"}, "not a time"),
        ({"cron": "0 9 * * *", "at": "2999-01-01T09:00"}, "either"),
        ({"cron": "0 9 * * *", "timezone": "Mars/Olympus"}, "Mars/Olympus"),
    ],
)
def test_a_bad_schedule_is_refused(shared_crib, when, why):
    error = shared_crib.error("scheduler:create_scheduled_task", TASK | when)
    assert error["code"] == "INVALID_INPUT" and why in error["message"]


def test_a_task_has_its_makers_rights_and_is_hidden_from_those_with_fewer(crib, model):
    crib.run("profile", "set", "quiet", "--deny", "notify_user")
    create(crib)
    dispatch(crib, "scheduler:create_scheduled_task", TASK, "quiet")
    assert [
        task["id"] for task in dispatch(crib, "scheduler:list_tasks", {}, "quiet")["result"]
    ] == [2]
    assert "no task" in dispatch(crib, "scheduler:run_task", {"id": 1}, "quiet")["error"]["message"]
    model.will_say(call("notify_user", message="Hi"), respond("Refused."))
    Window(crib).ask("run_task", id=2)
    waited = dispatch(crib, "scheduler:wait_for_task", {"id": 2}, "quiet")["result"]
    assert waited["last_run"]["outcome"] == "Refused."
    assert "PERMISSION_DENIED" in model.told(1)


def test_planned_times_outlive_a_restart_and_those_missed_make_one_run(crib, model, clock):
    clock("2030-05-01 08:00")
    create(crib, times=[f"2030-05-0{day}T09:00" for day in (1, 2, 3, 4)])
    model.will_say(respond("Once."), respond("Twice."))
    for now, runs, next_at in [
        ("2030-05-03 12:00", 1, "2030-05-04T09:00:00+00:00"),
        ("2030-05-04 08:59:59", 2, None),
    ]:
        clock(now)
        window = Window(crib)
        assert finished(crib, runs)["next_at"] == next_at
        window.process.kill()
    assert len(model.asked) == 2


@pytest.mark.parametrize(
    "eve, due, first, second",
    [
        # 02:30 is skipped in March, and comes twice in October.
        ("2030-03-30 12:00", "2030-03-31 00:59:59", "03-31T03:00:00+02", "04-01T02:30:00+02"),
        ("2030-10-26 12:00", "2030-10-27 00:29:59", "10-27T02:30:00+02", "10-28T02:30:00+01"),
    ],
)
def test_a_daily_task_fires_once_when_the_clocks_change(
    crib, model, clock, eve, due, first, second
):
    clock(eve)
    assert (
        create(crib, cron="30 2 * * *", timezone="Europe/Berlin")["next_at"] == f"2030-{first}:00"
    )
    model.will_say(respond("Watered."))
    clock(due)
    Window(crib)
    assert finished(crib, 1)["next_at"] == f"2030-{second}:00"


def test_a_task_that_cannot_start_is_a_notice_until_it_does(crib, model, clock):
    clock("2030-05-01 08:00")
    create(crib, at="2030-05-01T09:00")
    obstacle = crib.home / "locks/conversation-1"
    obstacle.mkdir(parents=True)
    model.will_say(respond("Watered."))
    clock("2030-05-01 10:00")
    window = Window(crib)
    assert [notice["kind"] for notice in until(lambda: window.ask("notices"))] == ["task"]

    obstacle.rmdir()
    create(crib)  # Wakes it.
    finished(crib, 1)
    until(lambda: not window.ask("notices"))


def test_each_task_fires_once_with_two_processes_open(crib, model, clock):
    clock("2030-05-01 08:00")
    for _ in range(8):
        create(crib, at="2030-05-01T09:00")
    model.will_say(*[respond("Watered.")] * 16)
    # Both read the time from one file, so the tasks fall due for both at once.
    time = crib.root / "time"
    time.write_text(crib.env.pop("FAKETIME"))
    crib.env |= {"FAKETIME_TIMESTAMP_FILE": str(time), "FAKETIME_NO_CACHE": "1"}
    windows = [Window(crib), Window(crib)]
    time.with_name("later").write_text("@2030-05-01 09:00:01")
    time.with_name("later").replace(time)
    create(crib)  # Wakes them.
    for number in range(1, 9):
        finished(crib, 1, number)
    assert [len(window.ask("conversations")) for window in windows] == [8, 8]
    assert len(model.asked) == 8


def test_a_time_that_names_its_zone_is_read_in_it(crib):
    task = create(crib, at="2090-05-01T09:00[Asia/Tokyo]", timezone="UTC")
    assert task["next_at"] == "2090-05-01T00:00:00+00:00"
    misspelt = TASK | {"at": "2090-05-01T09:00[Asia/Tokio]"}
    assert crib.error("scheduler:create_scheduled_task", misspelt)["code"] == "INVALID_INPUT"
