//! A library shared through a git remote. The remote is trusted with nothing: only a signature makes a version live.

pub(crate) mod archive;
mod branches;
mod proposals;
mod repository;
mod signing;
mod versions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;
use toolcrib_format::{ChangeKind, Member, Millis, NoticeKind, Skill, SkillName};
use toolcrib_library::{
    Authority, Error, ErrorCode, ItemOutcome, Library, Purpose, Repository, Result, SigningKey, read_bounded,
    replace_file,
};
use toolcrib_review::Reviews;
use toolcrib_store::{TeamState, notes};
use ts_rs::TS;

use self::branches::{ForReview, signed_url};
use self::repository::approvals;

pub(crate) const TEAM_FILE: &str = "team.json";
const FORMAT: u32 = 1;
const ATTEMPTS: u32 = 5;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Team {
    pub remote: String,
    /// This library's public key.
    pub key: String,
    pub trusted: Vec<Member>,
    pub needs_second_person: bool,
    pub synced_at: Option<Millis>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct TeamFile {
    format: u32,
    needs_second_person: bool,
}

/// One attempt at a sync.
struct SyncAttempt<'a> {
    reviews: &'a Reviews,
    authority: &'a Authority,
    root: PathBuf,
    key: SigningKey,
    members: Vec<Member>,
    needs_second_person: bool,
    /// What is to be sent as branches. None unless the team reviews in pull requests.
    for_review: Option<BTreeMap<SkillName, ForReview>>,
    received: &'a mut Vec<ItemOutcome>,
    /// These two count only once the push has gone through.
    sent: Vec<ItemOutcome>,
    agreed: Vec<(SkillName, TeamState)>,
}

impl SyncAttempt<'_> {
    fn member(&self, key: &str) -> Option<&str> {
        self.members.iter().find(|member| member.key == key).map(|member| member.name.as_str())
    }

    fn report(&mut self, name: impl ToString, done: Result<Option<String>>) {
        let outcome = done.transpose().map(|done| ItemOutcome::of(name.to_string(), done));
        self.received.extend(
            outcome.filter(|new| !self.received.iter().any(|old| (&old.name, &old.detail) == (&new.name, &new.detail))),
        );
    }

    /// Anyone may make the rule stricter for all. Each member loosens it for themselves.
    fn agree_on_rule(&mut self) -> Result<()> {
        let path = self.root.join(TEAM_FILE);
        let file: Option<TeamFile> = path
            .exists()
            .then(|| read_bounded(&path, 1 << 16))
            .transpose()?
            .map(|bytes| serde_json::from_slice(&bytes))
            .transpose()
            .map_err(|error| Error::from(error).in_file(&path))?;
        let (said, was) = (
            file.as_ref().is_some_and(|file| file.needs_second_person),
            self.reviews.library().read(|db| Ok(db.note(notes::TEAM_RULE)?))?.unwrap_or(false),
        );
        if file.as_ref().is_some_and(|file| file.format > FORMAT) {
            return Err(Error::new(ErrorCode::Refused, "the team's repository was written by a newer Toolcrib")
                .hint("Update Toolcrib."));
        }
        if said && !was && !self.needs_second_person {
            self.reviews.library().set_setting(self.authority, "team_needs_second_person", true.into())?;
            self.needs_second_person = true;
        }
        if file.is_none() || self.needs_second_person != was {
            write_team_file(&self.root, self.needs_second_person)?;
        }
        Ok(())
    }
}

fn write_team_file(root: &Path, needs_second_person: bool) -> Result<()> {
    let text = format!("{:#}\n", json!(TeamFile { format: FORMAT, needs_second_person }));
    replace_file(&root.join(TEAM_FILE), text.as_bytes(), false)
}

/// Whether a push failed because someone else pushed first. Git notices that before it sends, or the remote does after.
fn lost_the_race(error: &Error) -> bool {
    ["[rejected]", "cannot lock ref", "failed to update ref", "incorrect old value"]
        .iter()
        .any(|words| error.message.contains(words))
}

fn first_failure(outcomes: &[ItemOutcome]) -> Result<()> {
    for outcome in outcomes {
        if let Some(error) = &outcome.error {
            return Err(Error::new(error.code, format!("{}: {error}", outcome.name)));
        }
    }
    Ok(())
}

/// Exchanges versions, proposals and feedback with the team's repository.
#[derive(Clone)]
pub struct TeamSync {
    pub(crate) reviews: Reviews,
}

impl TeamSync {
    fn library(&self) -> &Library {
        self.reviews.library()
    }

    pub fn status(&self) -> Result<Team> {
        let config = self.library().config()?;
        Ok(Team {
            remote: config.team_remote.clone(),
            key: self.library().signing_key()?.public(),
            trusted: self.library().members()?,
            needs_second_person: config.team_needs_second_person,
            synced_at: self.library().read(|db| Ok(db.note(notes::TEAM_SYNCED)?))?,
        })
    }

    /// Takes in what the team did, and sends what was done here. Answers with what happened to each tool.
    #[tracing::instrument(name = "sync", skip_all)]
    pub async fn sync(&self, authority: &Authority, remote: Option<&str>) -> Result<Vec<ItemOutcome>> {
        let url = remote.map_or_else(
            || Ok(self.library().config()?.team_remote.clone()),
            |remote| self.library().typed_remote(remote),
        )?;
        if url.is_empty() {
            return Err(Error::new(ErrorCode::InvalidInput, "this library has no team")
                .hint("Name its git remote once: toolcrib sync URL"));
        }
        let _turn = loop {
            match self.library().home().try_lock("sync")? {
                Some(turn) => break turn,
                None => tokio::time::sleep(std::time::Duration::from_millis(50)).await,
            }
        };
        let (root, mut received, mut attempt) = (self.library().home().path().join("team"), Vec::new(), 0);
        let (in_pull_requests, main) = (self.library().config()?.team_pull_requests, root.with_file_name("team-main"));
        let shared_url = match in_pull_requests {
            true => signed_url(&url, &Repository(&main).mirror(&url, Purpose::Publishing).await?),
            false => url.clone(),
        };
        loop {
            attempt += 1;
            let branch = Repository(&root).mirror(&shared_url, Purpose::Publishing).await?;
            if url != self.library().config()?.team_remote {
                self.library().set_setting(authority, "team_remote", url.clone().into())?;
            }
            let needs_second_person = self.library().config()?.team_needs_second_person;
            let (key, members) = (self.library().signing_key()?, self.library().members()?);
            let mut round = SyncAttempt {
                reviews: &self.reviews,
                authority,
                root: root.clone(),
                key,
                members,
                needs_second_person,
                for_review: in_pull_requests.then(BTreeMap::new),
                received: &mut received,
                sent: Vec::new(),
                agreed: Vec::new(),
            };
            round.agree_on_rule()?;
            round.exchange_versions().await?;
            round.exchange_proposals().await?;
            let names: Vec<&str> = round.sent.iter().take(10).map(|outcome| outcome.name.as_str()).collect();
            match Repository(&root).publish(&url, &branch, &format!("Sync: {}", names.join(", ")), None).await {
                Err(error) if attempt < ATTEMPTS && lost_the_race(&error) => continue,
                Err(error) if !in_pull_requests && error.message.contains("[remote rejected]") => {
                    return Err(error.hint(
                        "If that branch is protected, review in pull requests: toolcrib config set team_pull_requests true",
                    ));
                }
                published => published?,
            };
            let branches = Box::pin(round.send_branches(&url, &main)).await?;
            let SyncAttempt { sent, agreed, needs_second_person, .. } = round;
            self.library().write(|tx| {
                agreed.iter().try_for_each(|(skill, state)| tx.set_team_state(skill, state))?;
                tx.set_note(notes::TEAM_RULE, &needs_second_person)?;
                tx.set_note(notes::TEAM_SYNCED, &toolcrib_store::now())?;
                Ok(tx.changed(ChangeKind::Settings, "team")?)
            })?;
            if first_failure(&received).is_ok() {
                self.library().note_outcome(NoticeKind::Sync, &url, None);
            }
            tracing::info!(received = received.len(), sent = sent.len(), attempt, "ended");
            return Ok([received, sent, branches].concat());
        }
    }

    /// Syncs if the settings ask for that and it is due.
    pub(crate) async fn sync_if_due(&self, authority: &Authority) -> Result<()> {
        let (config, now) = (self.library().config()?, toolcrib_store::now());
        if config.team_sync_minutes == 0 || config.team_remote.is_empty() {
            return Ok(());
        }
        let is_due = |db: &toolcrib_store::Db| {
            Ok(now - db.note(notes::TEAM_TRIED)?.unwrap_or(0) >= i64::from(config.team_sync_minutes) * 60_000)
        };
        if self.library().read(is_due)?
            && self.library().write(|tx| Ok(is_due(tx)? && tx.set_note(notes::TEAM_TRIED, &now).map(|()| true)?))?
        {
            let failure = self.sync(authority, None).await.and_then(|outcomes| first_failure(&outcomes)).err();
            self.library().note_outcome(NoticeKind::Sync, &config.team_remote, failure.as_ref());
        }
        Ok(())
    }
}

/// A trusted key's last word in this repository on these very files: true if it approves them, false if it withdraws them.
pub(crate) fn vouched_for(library: &Library, root: &Path, skill: &Skill) -> Result<Option<bool>> {
    let members = library.members()?;
    let words = approvals(root, &skill.name).into_iter();
    let trusted = words.filter(|(_, key)| members.iter().any(|member| member.key == *key));
    Ok(trusted
        .max_by_key(|(word, _)| word.at)
        .filter(|(word, _)| word.digest == skill.bundle.digest())
        .map(|(word, _)| word.enabled))
}
