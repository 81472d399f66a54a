//! Secrets: in the system's keyring, or where there is none in a file that only its owner reads.

mod keyring;
pub(crate) mod masking;
pub(crate) mod sign_in;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use toolcrib_format::{AuditAction, ChangeKind, Permissions, Runtime, SecretPlace, Upstream};
use toolcrib_store::SecretIndex;
use ts_rs::TS;

use self::keyring::Failure;
use self::masking::Secrets;
use self::sign_in::{SignInState, is_record, record_name};
use crate::{Authority, Error, ErrorCode, Library, Result, count, read_whole, replace_file};

const MAX_BYTES: usize = 16 << 10;
const RETRY_KEYRING_AFTER: Duration = Duration::from_secs(1);

/// The values, with the index and the time that they were read at.
#[derive(Default)]
pub(crate) struct SecretCache(Mutex<Option<(SecretIndex, Instant, Arc<Secrets>)>>);

#[derive(Clone, Debug, Serialize, TS)]
pub struct StoredSecret {
    pub kept_in: SecretPlace,
    /// Where the value was found in the library, and what became of it.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SecretSummary {
    pub name: String,
    /// Null for one that a live tool asks for and nobody has set.
    pub kept_in: Option<SecretPlace>,
    pub used_by: Vec<String>,
    /// Why its value cannot be read just now, such as a locked keyring.
    pub problem: Option<String>,
    /// Null unless its value comes of an OAuth sign-in.
    pub sign_in: Option<SignInState>,
}

impl Library {
    fn secrets_file(&self) -> PathBuf {
        self.home().path().join("secrets.json")
    }

    fn filed_secrets(&self) -> Result<BTreeMap<String, String>> {
        let path = self.secrets_file();
        match read_whole(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(BTreeMap::new()),
            read => serde_json::from_slice(&read.map_err(Error::at(&path))?)
                .map_err(|_| Error::new(ErrorCode::Storage, "is damaged").in_file(&path)),
        }
    }

    fn secret_index(&self) -> Result<SecretIndex> {
        self.read(|db| Ok(db.secret_index()?))
    }

    pub fn secret_values(&self) -> Result<Arc<Secrets>> {
        let index = self.secret_index()?;
        if let Some((known, read_at, secrets)) = &*self.shared.secrets.0.lock()
            && *known == index
            && (secrets.unreadable.is_empty() || read_at.elapsed() < RETRY_KEYRING_AFTER)
        {
            return Ok(secrets.clone());
        }
        let mut filed = self.filed_secrets()?;
        let (mut values, mut unreadable) = (BTreeMap::new(), BTreeMap::new());
        for (name, (place, _)) in &index {
            let value = match place {
                SecretPlace::File => filed.remove(name).ok_or(Failure::NoEntry),
                SecretPlace::Keyring => keyring::with_entry(self.home().path(), name, |entry| entry.get_password()),
            };
            match value {
                Ok(value) => drop(values.insert(name.clone(), value)),
                Err(Failure::NoEntry) => {}
                Err(failure) => drop(unreadable.insert(name.clone(), failure.to_string())),
            }
        }
        let secrets = Arc::new(Secrets::new(values, unreadable));
        *self.shared.secrets.0.lock() = Some((index, Instant::now(), secrets.clone()));
        Ok(secrets)
    }

    /// The value of the secret that a setting names. None if it names none.
    pub fn named_secret(&self, name: &str) -> Result<Option<String>> {
        if name.is_empty() {
            return Ok(None);
        }
        match self.secret_values()?.value(name)? {
            Some(value) => Ok(Some(value.to_owned())),
            None => Err(Error::new(ErrorCode::Unavailable, format!("the secret {name} is not set"))
                .hint(format!("Run: toolcrib secret set {name}"))),
        }
    }

    pub fn secrets(&self) -> Result<Vec<SecretSummary>> {
        let (index, values) = (self.secret_index()?, self.secret_values()?);
        let mut users: BTreeMap<String, Vec<String>> =
            index.keys().filter(|name| !is_record(name)).map(|name| (name.clone(), Vec::new())).collect();
        for entry in self.catalog()?.values() {
            let mut names: BTreeSet<String> = entry.card.permissions.secret_names().into_iter().cloned().collect();
            if entry.card.runtime == Some(Runtime::Upstream) {
                names.extend(Upstream::of(&self.skill(&entry.card.skill, &entry.tool.digest)?.bundle)?.server.secrets);
            }
            for name in names {
                users.entry(name).or_default().push(entry.card.name.clone());
            }
        }
        let config = self.config()?;
        let settings = [
            ("model", &config.model_secret),
            ("embeddings", &config.embeddings_secret),
            ("knowledge", &config.knowledge_secret),
        ];
        for (setting, name) in settings.into_iter().filter(|(_, name)| !name.is_empty()) {
            users.entry(name.clone()).or_default().push(format!("the setting {setting}_secret"));
        }
        let summary = |(name, used_by): (String, _)| SecretSummary {
            kept_in: index.get(&name).filter(|_| values.contains(&name)).map(|(place, _)| *place),
            problem: values.unreadable.get(&name).cloned().or_else(|| Some(values.sign_in(&name).err()?.message)),
            sign_in: values.sign_in(&name).ok().flatten().map(|sign_in| sign_in.state()),
            name,
            used_by,
        };
        Ok(users.into_iter().map(summary).collect())
    }

    pub fn set_secret(&self, _: &Authority, name: &str, value: &str) -> Result<StoredSecret> {
        Permissions::check_secret_name(name)?;
        // Servers trim what they are sent, and what they then repeat would match no mask.
        let value = value.trim();
        if value.is_empty() || value.len() > MAX_BYTES {
            let why =
                if value.is_empty() { "empty".to_owned() } else { format!("over the limit of {MAX_BYTES} bytes") };
            return Err(Error::new(ErrorCode::InvalidInput, format!("the secret is {why}")));
        }
        self.forget_sign_in(name)?;
        let kept_in = self.keep_secret(name, value, Some("set"))?;
        Ok(StoredSecret { kept_in, warnings: self.purge_secret(name, value)? })
    }

    /// `change` is what the audit is told, if anything.
    fn keep_secret(&self, name: &str, value: &str, change: Option<&str>) -> Result<SecretPlace> {
        let kept_in = match keyring::with_entry(self.home().path(), name, |entry| entry.set_password(value)) {
            Ok(()) => SecretPlace::Keyring,
            Err(Failure::NoKeyring | Failure::TooLong) => SecretPlace::File,
            Err(failure) => {
                return Err(Error::new(ErrorCode::Unavailable, format!("{name} was not stored: {failure}")).hint(
                    "Unlock the keyring and try again. With TOOLCRIB_KEYRING=off, it goes into a private file.",
                ));
            }
        };
        self.store_secret(name, Some((kept_in, value)), change)?;
        Ok(kept_in)
    }

    /// Takes a new secret's value out of what the library holds already, and says what that changed or could not.
    fn purge_secret(&self, name: &str, value: &str) -> Result<Vec<String>> {
        if value.len() < masking::SHORTEST_MASKED {
            return Ok(vec![format!(
                "A value of fewer than {} bytes is not masked in results and records.",
                masking::SHORTEST_MASKED
            )]);
        }
        let only = Secrets::new([(name.to_owned(), value.to_owned())].into(), BTreeMap::new());
        let mut warnings = Vec::new();
        let mut variables = self.config()?.variables.clone();
        let holders: Vec<_> = variables.extract_if(.., |_, text| text.contains(value)).map(|(key, _)| key).collect();
        if !holders.is_empty() {
            self.shared.config.set("variables", &json!(variables))?;
            warnings.push(format!("These variables held the value, and are removed: {}.", holders.join(", ")));
        }
        let (rows, proposals) = self.write(|tx| {
            let rows = tx.mask_everywhere(value, &|text| only.mask_text(text))?;
            if rows.records + rows.state_values + holders.len() > 0 || rows.redacted != json!({}) {
                self.audit_in(
                    tx,
                    AuditAction::Erase,
                    name,
                    json!({"secret": name, "variables": holders, "redacted": rows.redacted}),
                )?;
            }
            Ok((rows, tx.proposals_holding(value.as_bytes())?))
        })?;
        if rows.state_values > 0 {
            warnings.push(format!("It is masked in {} that tools had stored.", count(rows.state_values, "value")));
        }
        for (id, skill) in proposals {
            warnings.push(format!(
                "The files of proposal {id} hold the value. To be rid of them: toolcrib erase --proposal {id}, or if \
                 it was approved, toolcrib erase {skill}"
            ));
        }
        self.shared.store.scrub()?;
        Ok(warnings)
    }

    pub fn remove_secret(&self, _: &Authority, name: &str) -> Result<()> {
        self.forget_sign_in(name)?;
        self.delete_secret(name, Some("removed"))
    }

    fn forget_sign_in(&self, name: &str) -> Result<()> {
        let record = record_name(name);
        if self.secret_index()?.contains_key(&record) { self.delete_secret(&record, None) } else { Ok(()) }
    }

    fn delete_secret(&self, name: &str, change: Option<&str>) -> Result<()> {
        if self.store_secret(name, None, change)? == Some(SecretPlace::Keyring)
            && let Err(failure) = keyring::with_entry(self.home().path(), name, |entry| entry.delete_credential())
            && !matches!(failure, Failure::NoEntry)
        {
            tracing::warn!("{name} is no longer used, but its value could not be deleted: {failure}");
        }
        Ok(())
    }

    /// Has a database that is about to replace this one list the secrets that this home really holds.
    pub fn carry_secrets_to(&self, other: &toolcrib_store::Tx) -> Result<()> {
        let mut index: SecretIndex = other.secret_index()?;
        index.retain(|name, (place, _)| {
            let found = || keyring::with_entry(self.home().path(), name, |entry| entry.get_password());
            *place == SecretPlace::Keyring && matches!(found(), Ok(_) | Err(Failure::Locked))
        });
        index.extend(self.filed_secrets()?.into_keys().map(|name| (name, (SecretPlace::File, toolcrib_store::now()))));
        index.extend(self.secret_index()?);
        Ok(other.set_secret_index(&index)?)
    }

    /// Answers with where it was kept before.
    fn store_secret(
        &self,
        name: &str,
        value: Option<(SecretPlace, &str)>,
        change: Option<&str>,
    ) -> Result<Option<SecretPlace>> {
        self.write(|tx| {
            let mut index: SecretIndex = tx.secret_index()?;
            let mut filed = self.filed_secrets()?;
            let before = index.remove(name);
            let was_filed = filed.remove(name).is_some();
            match value {
                None if before.is_none() => {
                    return Err(Error::new(ErrorCode::NotFound, format!("no secret is named {name}")));
                }
                None => {}
                Some((place, value)) => {
                    // The time tells other processes that the value is new, so it never repeats.
                    let set_at = toolcrib_store::now().max(before.map_or(0, |(_, at)| at + 1));
                    index.insert(name.to_owned(), (place, set_at));
                    filed.extend((place == SecretPlace::File).then(|| (name.to_owned(), value.to_owned())));
                }
            }
            tx.set_secret_index(&index)?;
            if let Some(change) = change {
                self.audit_in(tx, AuditAction::Secret, name, json!({"change": change}))?;
            }
            tx.changed(ChangeKind::Settings, "secrets")?;
            if was_filed || filed.contains_key(name) {
                replace_file(&self.secrets_file(), &serde_json::to_vec_pretty(&filed)?, true)?;
            }
            Ok(before.map(|(place, _)| place))
        })
    }
}
