//! Runs, from their start in one process to their end, as every process can watch them.

use rusqlite::Row;
use serde_json::Value;
use toolcrib_format::{
    CallResult, ChangeKind, Digest, Effect, Millis, Recording, RunControl, RunDetail, RunEvent, RunId, RunKind,
    RunState, RunSummary, SkillName, TimedEvent,
};

use crate::columns::{Columns, Json, Word};
use crate::{Db, Result, Tx, now};

/// So many of a tool's newest runs keep what they read.
const KEPT_RECORDINGS: u32 = 100;

#[derive(Clone, Debug, Default)]
pub struct RunFilter {
    pub tool: Option<String>,
    pub kind: Option<RunKind>,
    pub state: Option<RunState>,
    pub before: Option<RunId>,
    pub limit: u32,
}

#[derive(Clone, Debug)]
pub struct RecordedCall {
    pub function: String,
    pub args: Value,
    pub summary: RunSummary,
    pub recording: Option<Recording>,
}

fn summary(row: &Row) -> rusqlite::Result<RunSummary> {
    Ok(RunSummary { id: RunId(row.get(0)?), state: row.word(1)?, ..row.json(2)? })
}

/// The effects of a run that has no final list: one that is under way, was cut off, or ran many calls.
fn effects_so_far(events: &[TimedEvent], count: Option<u32>) -> Vec<Effect> {
    let effect = |timed: &TimedEvent| match &timed.event {
        RunEvent::Effect { effect } => Some(effect.clone()),
        _ => None,
    };
    // What a call made and deleted again was told as it happened, and is no effect.
    if count == Some(0) { Vec::new() } else { events.iter().filter_map(effect).collect() }
}

impl Db<'_> {
    /// Newest first. `filter.tool` is a skill's name.
    pub fn runs(&self, filter: &RunFilter) -> Result<Vec<RunSummary>> {
        let skill = if filter.tool.is_some() { "skill = ?1" } else { "?1 IS NULL" };
        let sql = format!(
            "SELECT id, state, summary FROM runs WHERE {skill} AND id < ?2 AND (?3 IS NULL OR kind = ?3)
             AND (?4 IS NULL OR state = ?4) ORDER BY id DESC LIMIT ?5"
        );
        self.all(
            &sql,
            (
                &filter.tool,
                filter.before.map_or(i64::MAX, |id| id.0),
                Word(filter.kind),
                Word(filter.state),
                filter.limit,
            ),
            summary,
        )
    }

    pub fn run(&self, id: RunId) -> Result<Option<RunDetail>> {
        let batches: Vec<Vec<TimedEvent>> =
            self.all("SELECT events FROM run_events WHERE run = ? ORDER BY id", [id.0], |row| row.json(0))?;
        let events = batches.concat();
        let revert = self.revert_state(id)?;
        let sql = "SELECT id, state, summary, args, result, effects, recording_digest IS NOT NULL FROM runs
            LEFT JOIN run_effects ON run = id WHERE id = ?";
        self.one(sql, [id.0], |row| {
            let summary = summary(row)?;
            let effects =
                row.json::<Option<Vec<Effect>>>(5)?.unwrap_or_else(|| effects_so_far(&events, summary.effect_count));
            let effects = (summary.recorded && summary.effect_count.is_some()).then_some(effects);
            Ok(RunDetail {
                summary,
                args: row.json(3)?,
                result: row.json(4)?,
                effects,
                has_recording: row.get(6)?,
                revert,
                events,
            })
        })
    }

    /// What a call read, if that was kept.
    pub fn recording(&self, id: RunId) -> Result<Option<Recording>> {
        Ok(self.one("SELECT recording FROM run_effects WHERE run = ?", [id.0], |row| row.json(0))?.flatten())
    }

    pub fn run_control(&self, id: RunId) -> Result<Option<RunControl>> {
        Ok(self.one("SELECT control FROM runs WHERE id = ?", [id.0], |row| row.word(0))?.flatten())
    }

    /// How many unended runs last gave a sign of life before `time`.
    pub fn unended_runs(&self, time: Millis) -> Result<u32> {
        self.count("SELECT count(*) FROM runs WHERE heartbeat < ?", [time])
    }

    /// Whether the oldest run that still holds anything started before `time`.
    pub fn has_runs_before(&self, time: Millis) -> Result<bool> {
        let sql =
            "SELECT count(*) FROM (SELECT * FROM runs ORDER BY id LIMIT 1) WHERE started_at < ? AND heartbeat IS NULL
            AND (id < (SELECT max(id) FROM runs) OR args IS NOT NULL OR result IS NOT NULL)";
        Ok(self.count(sql, [time])? > 0)
    }

    /// How many ended runs started before `time`, or are beyond their skill's newest `keep`.
    pub fn count_expiring_runs(&self, time: Millis, keep: u32) -> Result<u32> {
        let sql = "SELECT count(*) FROM (SELECT started_at, heartbeat, row_number() OVER (PARTITION BY skill
            ORDER BY id DESC) AS place FROM runs) WHERE heartbeat IS NULL AND (started_at < ? OR place > ?)";
        self.count(sql, (time, keep))
    }

    /// How many of a skill's calls have their arguments or their result kept.
    pub fn count_recorded_calls(&self, skill: &SkillName) -> Result<u32> {
        let sql =
            "SELECT count(*) FROM runs WHERE skill = ? AND kind = 'call' AND (args IS NOT NULL OR result IS NOT NULL)";
        self.count(sql, [skill.as_str()])
    }

    /// Successful calls that differ in their arguments or in what they read, newest first.
    pub fn recorded_calls(&self, skill: &SkillName, limit: u32) -> Result<Vec<RecordedCall>> {
        let sql = "SELECT max(id), state, summary, args, summary ->> 'function' AS function FROM (
                SELECT * FROM runs WHERE skill = ? AND kind = 'call' AND state = 'succeeded' AND args IS NOT NULL
                ORDER BY id DESC LIMIT 1000
            ) LEFT JOIN run_effects ON run = id
            GROUP BY function, args, recording_digest ORDER BY max(id) DESC LIMIT ?";
        let calls = self.all(sql, (skill.as_str(), limit), |row| {
            Ok(RecordedCall { summary: summary(row)?, args: row.json(3)?, function: row.get(4)?, recording: None })
        })?;
        calls.into_iter().map(|call| Ok(RecordedCall { recording: self.recording(call.summary.id)?, ..call })).collect()
    }

    /// The skills whose evidence holds what came of a call that started before `time`.
    pub fn replayed_before(&self, time: Millis) -> Result<Vec<SkillName>> {
        self.all("SELECT skill FROM replays WHERE started_at < ?", [time], |row| row.word(0))
    }
}

impl Tx<'_> {
    /// Adds a run, or with `id` brings it up to date. `events` are appended.
    pub fn save_run(
        &self,
        id: Option<RunId>,
        skill: &SkillName,
        run: &RunSummary,
        (args, result): (Option<&Value>, Option<&CallResult>),
        events: &[TimedEvent],
    ) -> Result<RunId> {
        let sql = "INSERT INTO runs VALUES (?1, ?2, ?3, ?4, ?5, ?6, NULL, ?7, ?8, ?9)
            ON CONFLICT DO UPDATE SET state = ?4, heartbeat = ?6, summary = ?7, result = ?9";
        let heartbeat = matches!(run.state, RunState::Running | RunState::Paused | RunState::Waiting).then(now);
        let (kind, state) = (Word(run.kind), Word(run.state));
        self.execute(
            sql,
            (
                id.map(|id| id.0),
                skill.as_str(),
                kind,
                state,
                run.started_at,
                heartbeat,
                Json(run),
                args.map(Json),
                result.map(Json),
            ),
        )?;
        let id = id.unwrap_or(RunId(self.last_id()));
        if !events.is_empty() {
            self.execute("INSERT INTO run_events (run, events) VALUES (?, ?)", (id.0, Json(events)))?;
        }
        self.changed(ChangeKind::Run, id.0)?;
        Ok(id)
    }

    /// Notes that a skill's evidence holds what came of a call that started then.
    pub fn note_replay(&self, skill: &SkillName, started_at: Millis) -> Result<()> {
        let sql = "INSERT INTO replays VALUES (?1, ?2) ON CONFLICT DO UPDATE SET started_at = min(started_at, ?2)";
        self.execute(sql, (skill.as_str(), started_at)).map(drop)
    }

    pub fn forget_replays(&self, skill: &SkillName) -> Result<()> {
        self.execute("DELETE FROM replays WHERE skill = ?", [skill.as_str()]).map(drop)
    }

    pub fn save_effects(&self, run: RunId, effects: &[Effect], recording: Option<&Recording>) -> Result<()> {
        let recording = recording.map(|recording| serde_json::json!(recording).to_string());
        let digest = recording.as_ref().map(|text| Digest::of(text.as_bytes()));
        self.execute(
            "INSERT OR REPLACE INTO run_effects VALUES (?, ?, ?, ?)",
            (run.0, Json(effects), Word(digest), recording),
        )
        .map(drop)
    }

    /// False if the run has ended. A stop is not taken back.
    pub fn control_run(&self, id: RunId, control: RunControl) -> Result<bool> {
        let sql = "UPDATE runs SET control = iif(control IS 'stop', control, ?) WHERE id = ? AND heartbeat IS NOT NULL";
        Ok(self.execute(sql, (Word(control), id.0))? > 0)
    }

    /// Ends the runs whose process gave no sign of life since `time`.
    pub fn stop_abandoned_runs(&self, time: Millis) -> Result<()> {
        self.execute("UPDATE runs SET state = 'stopped', heartbeat = NULL WHERE heartbeat < ?", [time])?;
        self.changed(ChangeKind::Run, "")
    }

    /// Deletes a skill's ended runs beyond the newest `keep`.
    pub fn trim_runs(&self, skill: &SkillName, keep: u32) -> Result<()> {
        let sql = "DELETE FROM runs WHERE skill = ?1 AND heartbeat IS NULL
            AND id <= (SELECT id FROM runs WHERE skill = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)";
        self.execute(sql, (skill.as_str(), keep))?;
        let sql = "UPDATE run_effects SET recording = NULL, recording_digest = NULL WHERE recording_digest IS NOT NULL
            AND run IN (SELECT id FROM runs WHERE skill = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
        self.execute(sql, (skill.as_str(), KEPT_RECORDINGS)).map(drop)
    }

    /// Deletes ended runs that started before `time`. The newest row stays, emptied, so that its id is not given out again.
    pub fn expire_runs(&self, time: Millis) -> Result<()> {
        let sql = "DELETE FROM runs WHERE heartbeat IS NULL AND id < coalesce((SELECT id FROM runs
            WHERE started_at >= ?1 ORDER BY id LIMIT 1), (SELECT max(id) FROM runs))";
        self.execute(sql, [time])?;
        self.empty_runs("id = (SELECT max(id) FROM runs) AND started_at < ?", [time]).map(drop)
    }

    /// Erases the arguments, results, output, effects and recordings of a skill's calls.
    pub fn forget_calls(&self, skill: &SkillName) -> Result<()> {
        self.empty_runs("skill = ? AND kind IN ('call', 'dry_run')", [skill.as_str()])?;
        self.changed(ChangeKind::Run, "")
    }

    /// Leaves only the fact of the runs that meet `condition`, and answers with their number.
    pub(crate) fn empty_runs(&self, condition: &str, params: impl rusqlite::Params + Copy) -> Result<usize> {
        self.execute(&format!("DELETE FROM run_events WHERE run IN (SELECT id FROM runs WHERE {condition})"), params)?;
        self.execute(&format!("DELETE FROM run_effects WHERE run IN (SELECT id FROM runs WHERE {condition})"), params)?;
        let unkept = "state = iif(folder IS NULL, state, 'not_kept'), folder = NULL";
        self.execute(
            &format!("UPDATE run_changes SET {unkept} WHERE run IN (SELECT id FROM runs WHERE {condition})"),
            params,
        )?;
        let emptied = "args = NULL, result = NULL, summary = json_set(summary, '$.recorded', json('false'))";
        self.execute(&format!("UPDATE runs SET {emptied} WHERE {condition}"), params)
    }
}
