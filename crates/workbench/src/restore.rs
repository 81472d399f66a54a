//! Puts a backup in a library's place, while it is in use. It gives nobody access who has lost it since.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;
use toolcrib_format::AuditAction;
use toolcrib_library::{Error, ErrorCode, Home, Options, Policy, Result, effective_permissions, needs_person};
use toolcrib_store::{Store, Tx, notes};

use crate::Workbench;
use crate::backup::{DATABASE, FILES};
use crate::import::archive;

const MAX_UNPACKED: u64 = 256 << 30;

#[derive(Clone, Debug, Serialize)]
pub struct Restored {
    /// The folder that holds what was there before.
    pub replaced: PathBuf,
    /// What the library now allows or does that it did not before.
    pub turned_on: Vec<String>,
    /// The backup's tokens and trusted keys that were not brought back.
    pub left_out: Vec<String>,
}

/// Unpacks a backup into `folder`, and opens its database.
fn unpack(backup: &Path, folder: &Path) -> Result<Store> {
    let left_out = archive::unpack(backup, folder, MAX_UNPACKED)?;
    if !left_out.is_empty() || !folder.join(DATABASE).is_file() {
        let cause = left_out.first().map(|entry| format!(": {} cannot be unpacked", entry.path)).unwrap_or_default();
        return Err(Error::new(ErrorCode::InvalidInput, format!("is not a backup of a library{cause}")).in_file(backup));
    }
    let opened =
        Store::open(&folder.join(DATABASE)).and_then(|store| store.read(|db| db.check_integrity()).map(|()| store));
    opened.map_err(|error| Error::caused_by(ErrorCode::InvalidInput, error).in_file(backup))
}

fn set_aside(home: &Home, aside: &Path, name: &str) -> Result<()> {
    match std::fs::rename(home.path().join(name), aside.join(name)) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            Err(Error::from(error).in_file(&home.path().join(name)))
        }
        _ => Ok(()),
    }
}

/// Copies the database to `aside`, or moves it there if it is damaged. Answers with whether it was.
fn keep_database(home: &Home, aside: &Path) -> Result<bool> {
    let is_emptied = home.database().metadata().is_ok_and(|file| file.len() == 0);
    let copy = |store: Store| store.read(|db| db.check_integrity()).and_then(|()| store.copy_to(&aside.join(DATABASE)));
    match Store::open(&home.database()).and_then(copy) {
        Ok(()) => Ok(is_emptied),
        Err(toolcrib_store::Error::Damaged(_)) => {
            ["", "-wal", "-shm"]
                .iter()
                .try_for_each(|ending| set_aside(home, aside, &format!("{DATABASE}{ending}")))?;
            Ok(true)
        }
        Err(error) => {
            let _ = std::fs::remove_dir(aside);
            Err(error.into())
        }
    }
}

impl Workbench {
    /// Works on a damaged library too. What it replaces is kept.
    pub fn restore(options: Options, backup: &Path) -> Result<Restored> {
        let options = Options { profile: None, ..options };
        if let Some(agent) = &options.shell_agent {
            // A library that cannot be read may have been served.
            Self::open(options.clone()).map_err(|_| needs_person(agent))?.authority()?;
        }
        let (home, ..) = options.clone().locate()?;
        let scratch = tempfile::tempdir_in(home.path()).map_err(Error::at(home.path()))?;
        let saved = unpack(backup, scratch.path())?;
        let aside = home.path().join(format!("before-restore-{}", toolcrib_store::now()));
        std::fs::create_dir(&aside).map_err(Error::at(&aside))?;
        let was_damaged = keep_database(&home, &aside)?;

        let workbench = Self::open(options)?;
        let _lock = workbench.reviews().lock_folders()?;
        let before = workbench.allowances();
        let left_out = saved.write_durable(|tx| {
            workbench.library().audit_in(
                tx,
                AuditAction::Restore,
                &backup.display().to_string(),
                json!({"replaced": aside}),
            )?;
            workbench.library().carry_secrets_to(tx)?;
            workbench.carry_access_to(tx, was_damaged)
        })?;
        // The settings go first, so that the present retention never meets the backup's runs.
        for name in FILES {
            set_aside(&home, &aside, name)?;
            if scratch.path().join(name).exists() {
                std::fs::rename(scratch.path().join(name), home.path().join(name))?;
            }
        }
        workbench.library().store().replace_with(&saved)?;
        std::fs::create_dir_all(home.skills())?;
        home.make_private();
        let turned_on = workbench.allowances().difference(&before).cloned().collect();
        Ok(Restored { replaced: aside, turned_on, left_out })
    }

    /// Has the backup's database keep this library's tokens and trusted keys, and names those of its own that go.
    fn carry_access_to(&self, saved: &Tx, was_damaged: bool) -> Result<Vec<String>> {
        if was_damaged || self.library().is_served()? {
            saved.set_note(notes::SERVED, &true)?;
        }
        let mut left_out = Vec::new();
        // The backup's lists stand only in a library that never had its own. A damaged one cannot say what it had removed.
        if was_damaged && saved.note(notes::HAD_TOKENS)?.is_some()
            || self.library().read(|db| Ok(db.note(notes::HAD_TOKENS)?))?.is_some()
        {
            let ours = self.library().tokens()?;
            let gone = saved.tokens()?.into_iter().filter(|token| !ours.contains(token));
            left_out.extend(gone.map(|token| format!("the token {}", token.name)));
            saved.set_tokens(&ours)?;
        }
        if was_damaged || self.library().read(|db| Ok(db.note(notes::HAD_TRUSTED_KEYS)?))?.is_some() {
            let ours = self.library().members()?;
            let gone = saved.trusted_keys()?.into_iter().filter(|member| !ours.contains(member));
            left_out.extend(gone.map(|member| format!("the trusted key of {}", member.name)));
            saved.set_trusted_keys(&ours)?;
        }
        Ok(left_out)
    }

    /// A sentence for each thing that the library allows or does by itself. What cannot be read allows nothing.
    fn allowances(&self) -> BTreeSet<String> {
        let mut all = BTreeSet::new();
        for entry in
            self.library().catalog().iter().flat_map(|catalog| catalog.values()).filter(|entry| entry.tool.enabled)
        {
            let (name, tool) = (&entry.card.name, &entry.tool);
            all.insert(format!("{name} {} is live", tool.version));
            let permissions = effective_permissions(&entry.card.permissions, &tool.overrides).entries();
            all.extend(permissions.iter().map(|permission| format!("{name} has {permission}")));
            all.extend(tool.recording.then(|| format!("{name} has its calls recorded")));
            all.extend(tool.overrides.unconfined.then(|| format!("{name} may run unconfined")));
        }
        if let Ok(config) = self.library().config() {
            all.extend((config.policy == Policy::AutoSafe).then(|| "the policy auto-safe approves tools".to_owned()));
            all.extend(config.trust_agent_shells.then(|| "trust_agent_shells lets agents' shells decide".to_owned()));
            all.extend((!config.team_needs_second_person).then(|| "authors may approve their own work".to_owned()));
            all.extend(
                config.own_folders.iter().map(|folder| format!("edits in {} go live unreviewed", folder.display())),
            );
            all.extend(config.run_code_tools.iter().map(|tool| format!("run_code may call {tool}")));
            all.extend(config.skill_mirrors.iter().map(|folder| format!("skills are copied to {}", folder.display())));
            all.extend(
                (config.team_sync_minutes > 0).then(|| format!("it syncs with {} by itself", config.team_remote)),
            );
        }
        for view in self.library().profiles().into_iter().flatten().filter(|view| view.problem.is_none()) {
            let rules = &view.profile;
            let allowed =
                rules.allow.as_ref().map_or("every tool".to_owned(), |names| format!("[{}]", names.join(", ")));
            let hooks: Vec<String> = rules.hooks.skills().map(|hook| hook.to_string()).collect();
            all.insert(format!(
                "the profile {} allows {allowed}, denies [{}] and runs the hooks [{}]",
                view.name,
                rules.deny.join(", "),
                hooks.join(", ")
            ));
            all.extend(rules.native.then(|| format!("the profile {} may open a terminal", view.name)));
            all.extend(rules.serve.iter().map(|tool| format!("the profile {} serves {tool}", view.name)));
        }
        all.extend(
            self.agent()
                .tasks()
                .into_iter()
                .flatten()
                .filter(|task| task.next_at.is_some())
                .map(|task| format!("the task {:?} is scheduled", task.name)),
        );
        all.extend(
            self.library().tokens().into_iter().flatten().map(|token| format!("the token {} works", token.name)),
        );
        all.extend(
            self.library()
                .members()
                .into_iter()
                .flatten()
                .map(|member| format!("the key of {} is trusted", member.name)),
        );
        all
    }
}
