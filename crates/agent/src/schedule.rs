//! Scheduled tasks. A task's next time moves on in the transaction that starts its run, so it fires once however many processes look.

use std::time::Duration;

use croner::parser::{CronParser, Seconds};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};
use toolcrib_format::{ChangeKind, Conversation, Millis, NoticeKind, ScheduledTask};
use toolcrib_library::{Error, ErrorCode, Result, next_change};
use toolcrib_sandbox::Control;
use toolcrib_store::{Db, Tx};

use crate::Agent;
use crate::active::ConversationLock;
use crate::arguments::NewTask;
use crate::conversations::stored;

const MAX_TASKS: usize = 100;
/// A sleep does not count the time that the machine was suspended.
const LONGEST_SLEEP: Millis = 30_000;

fn invalid(why: impl ToString) -> Error {
    Error::new(ErrorCode::InvalidInput, why.to_string())
}

/// A time with no offset or zone of its own is read in `zone`.
pub(super) fn moment(text: &str, zone: &TimeZone) -> Result<Millis> {
    let local = || text.parse::<jiff::civil::DateTime>().and_then(|time| zone.to_timestamp(time));
    let read = match text.contains('[') {
        true => text.parse::<jiff::ZonedDateTime>().map(|time| time.timestamp()),
        false => text.parse::<Timestamp>().or_else(|_| local()),
    };
    read.map(|time| time.as_millisecond())
        .map_err(|_| invalid(format!("{text:?} is not a time")).hint("Write it like 2030-05-01T09:00."))
}

fn next_after(task: &ScheduledTask, now: Millis) -> Result<Option<Millis>> {
    let Some(cron) = &task.cron else { return Ok(task.times.iter().copied().filter(|time| *time > now).min()) };
    let unusable =
        |error: croner::errors::CronError| invalid(format!("the cron expression {cron:?} cannot be used: {error}"));
    let pattern = CronParser::builder().seconds(Seconds::Disallowed).build().parse(cron).map_err(unusable)?;
    let from = Timestamp::from_second(now / 1000)
        .map_err(invalid)?
        .to_zoned_datetime(TimeZone::get(&task.timezone).map_err(invalid)?);
    Ok(Some(pattern.find_next_occurrence(&from, false).map_err(unusable)?.timestamp().as_millisecond()))
}

fn task_of(db: &Db, id: i64) -> Result<ScheduledTask> {
    db.tasks()?
        .into_iter()
        .find(|task| task.id == id)
        .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no task {id}")))
}

impl Agent {
    pub fn tasks(&self) -> Result<Vec<ScheduledTask>> {
        self.library().read(|db| Ok(db.tasks()?))
    }

    pub(crate) fn create_task(&self, new: NewTask) -> Result<i64> {
        let timezone = new.timezone.unwrap_or_else(|| TimeZone::system().iana_name().unwrap_or("UTC").to_owned());
        let zone = TimeZone::get(&timezone).map_err(invalid)?;
        let written = new.times.iter().flatten().chain(&new.at);
        let mut task = self.library().secret_values()?.masked(ScheduledTask {
            name: new.name,
            prompt: new.prompt,
            profiles: self.library().profile_chain()?,
            cron: new.cron,
            times: written.map(|time| moment(time, &zone)).collect::<Result<_>>()?,
            created_by: self.library().actor().to_string(),
            timezone,
            ..ScheduledTask::default()
        });
        task.next_at = next_after(&task, toolcrib_store::now())?;
        if !task.times.is_empty() && (task.cron.is_some() || task.next_at.is_none()) || task.prompt.trim().is_empty() {
            return Err(invalid("a task has a prompt, and either `cron` or times that are still to come"));
        }
        self.library().write(|tx| match tx.tasks()?.len() < MAX_TASKS {
            true => Ok(tx.put_task(&task)?),
            false => Err(Error::new(ErrorCode::Refused, format!("there are {MAX_TASKS} tasks, which is the limit"))
                .hint("Delete one.")),
        })
    }

    pub fn delete_task(&self, id: i64) -> Result<()> {
        self.library().write(|tx| task_of(tx, id).and_then(|_| Ok(tx.delete_task(id)?)))
    }

    fn last_run(&self, db: &Db, task: &ScheduledTask) -> Option<Conversation> {
        task.last_conversation.and_then(|id| stored(db, id).ok()).map(|run| self.as_it_stands(run))
    }

    /// None while its last run is still going.
    fn fire(&self, tx: &Tx, mut task: ScheduledTask) -> Result<Option<ConversationLock>> {
        let like = Conversation { profiles: task.profiles.clone(), task: Some(task.id), ..Conversation::default() };
        let is_free = self.last_run(tx, &task).is_none_or(|run| !run.state.is_active());
        let hold = is_free.then(|| self.open_conversation(tx, &task.prompt, like)).transpose()?;
        if let Some(hold) = &hold {
            (task.runs, task.last_conversation) = (task.runs + 1, Some(hold.id));
        }
        tx.put_task(&task)?;
        Ok(hold)
    }

    /// Answers with its conversation.
    pub fn run_task(&self, id: i64) -> Result<i64> {
        self.library().model().require()?;
        let hold = self.library().write(|tx| self.fire(tx, task_of(tx, id)?))?;
        hold.map(|hold| self.spawn_turn(hold))
            .ok_or_else(|| Error::new(ErrorCode::WrongState, format!("task {id} is still running")))
    }

    /// Times that passed while nothing ran make one run, now. Answers with the next time of any task.
    fn fire_due_tasks(&self) -> Result<Option<Millis>> {
        let now = toolcrib_store::now();
        let is_due = |task: &ScheduledTask| task.next_at.is_some_and(|time| time <= now);
        for id in self.tasks()?.into_iter().filter(is_due).map(|task| task.id) {
            let hold = self.library().write(|tx| {
                match tx.tasks()?.into_iter().find(|task| task.id == id && is_due(task)) {
                    Some(task) => {
                        self.fire(tx, ScheduledTask { next_at: next_after(&task, now).unwrap_or_default(), ..task })
                    }
                    None => Ok(None),
                }
            })?;
            hold.into_iter().for_each(|hold| _ = self.spawn_turn(hold));
        }
        Ok(self.tasks()?.iter().filter_map(|task| task.next_at).min())
    }

    pub async fn keep_schedule(self) {
        let mut changes = self.library().changes();
        loop {
            let fired = self.fire_due_tasks();
            self.library().note_outcome(NoticeKind::Task, "The schedule", fired.as_ref().err());
            let next = fired.ok().flatten();
            let pause = next.map_or(LONGEST_SLEEP, |next| (next - toolcrib_store::now()).clamp(1, LONGEST_SLEEP));
            let pause = Duration::from_millis(pause.unsigned_abs());
            next_change(&mut changes, pause, |change| change.kind == ChangeKind::Task).await;
        }
    }

    pub(crate) fn shown_task(&self, id: i64) -> Result<Value> {
        let (run, task) = self.library().read(|db| task_of(db, id).map(|task| (self.last_run(db, &task), task)))?;
        let zone = TimeZone::get(&task.timezone).unwrap_or(TimeZone::UTC);
        let written = |time: Millis| {
            Timestamp::from_millisecond(time)
                .ok()
                .map(|time| time.to_zoned_datetime(zone.clone()).strftime("%Y-%m-%dT%H:%M:%S%:z").to_string())
        };
        Ok(json!({
            "id": task.id,
            "name": task.name,
            "prompt": task.prompt,
            "cron": task.cron,
            "timezone": task.timezone,
            "runs": task.runs,
            "times": task.times.iter().copied().map(written).collect::<Vec<_>>(),
            "next_at": task.next_at.and_then(written),
            "last_run": run.map(|run| json!({"conversation": run.id, "state": run.state, "outcome": run.outcome})),
        }))
    }

    /// An agent sees only the tasks that have no right which it lacks.
    fn visible_tasks(&self) -> Result<Vec<i64>> {
        let own = self.library().profile_chain()?;
        let visible =
            self.tasks()?.into_iter().filter(|task| own.iter().all(|profile| task.profiles.contains(profile)));
        Ok(visible.map(|task| task.id).collect())
    }

    /// The same id, if this agent may see that task.
    pub(crate) fn own_task(&self, id: i64) -> Result<i64> {
        if self.visible_tasks()?.contains(&id) {
            Ok(id)
        } else {
            Err(Error::new(ErrorCode::NotFound, format!("there is no task {id}")))
        }
    }

    pub(crate) fn list_tasks(&self) -> Result<Value> {
        self.visible_tasks()?.into_iter().map(|id| self.shown_task(id)).collect()
    }

    pub(crate) fn delete_own_task(&self, id: i64) -> Result<Value> {
        self.delete_task(self.own_task(id)?)?;
        Ok(json!({"deleted": id}))
    }

    pub(crate) async fn run_own_task(&self, id: i64, control: &Control) -> Result<Value> {
        self.run_task(self.own_task(id)?)?;
        // A run ends with its process, so a command stays for it.
        if self.library().is_long_lived() {
            self.shown_task(id)
        } else {
            self.wait_for_task(id, 86_400.0, control).await
        }
    }

    pub(crate) async fn wait_for_task(&self, id: i64, seconds: f64, control: &Control) -> Result<Value> {
        self.own_task(id)?;
        let is_over = |db: &Db| {
            let task = task_of(db, id)?;
            Ok(self.last_run(db, &task).map_or(task.next_at.is_none(), |run| !run.state.is_active()))
        };
        let ended = async {
            while !self.library().read(is_over)? {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            Ok::<_, Error>(())
        };
        self.with_timeout(seconds, control, ended).await?.transpose()?;
        self.shown_task(id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn firings(cron: &str, from: &str, count: usize) -> Vec<String> {
        let task = ScheduledTask {
            cron: Some(cron.to_owned()),
            timezone: "Europe/Berlin".to_owned(),
            ..ScheduledTask::default()
        };
        let times = std::iter::successors(Some(moment(from, &TimeZone::UTC).unwrap()), |now| {
            next_after(&task, *now + 7).unwrap()
        });
        times
            .skip(1)
            .take(count)
            .map(|time| Timestamp::from_millisecond(time).unwrap().strftime("%d %H:%M").to_string())
            .collect()
    }

    #[test]
    fn a_daily_task_keeps_its_hour_on_the_wall_across_a_change_of_the_clocks() {
        assert_eq!(firings("0 9 * * *", "2027-03-27T00:00", 2), ["27 08:00", "28 07:00"]);
    }

    #[test]
    fn a_time_that_is_skipped_fires_at_the_change_and_one_that_repeats_fires_once() {
        assert_eq!(firings("30 2 * * *", "2027-03-27T12:00", 2), ["28 01:00", "29 00:30"]);
        assert_eq!(firings("30 2 * * *", "2027-10-30T12:00", 2), ["31 00:30", "01 01:30"]);
    }
}
