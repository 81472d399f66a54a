//! The values that tools keep between calls: in the library, or in memory where they are not to last.
//!
//! No update is lost. A write fails if the value has changed since this call read it. So that this is rare,
//! a call that has read a value makes other readers wait until it writes that value back.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use serde_json::{Value, json};
use toolcrib_format::{CallError, Digest, codes};
use toolcrib_library::{Error, ErrorCode, Library, Result};

const MAX_STATE: usize = 1 << 20;
/// A call that has held the lock for longer probably only reads, so nobody waits for it.
const LONGEST_HOLD: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub(crate) type StateValues = Arc<Mutex<BTreeMap<String, Value>>>;

pub(crate) enum Storage {
    /// A tool's own, which calls in any process share.
    Tool(String),
    /// A conversation's, whose calls come one at a time.
    Conversation(String),
    Memory(StateValues),
}

/// One call's view of a state.
pub(crate) struct State {
    library: Library,
    storage: Storage,
    reads: Mutex<Reads>,
    /// The writes that wait at a gate, if they are to.
    deferred: Option<Mutex<BTreeMap<String, Option<Value>>>>,
}

#[derive(Default)]
struct Reads {
    /// Each value as this call last saw it.
    seen: HashMap<String, Option<Value>>,
    /// The keys that it has read and not written since. It holds the lock while there are any.
    open: HashSet<String>,
    lock: Option<File>,
}

fn within_limit(bytes: usize) -> Result<()> {
    if bytes <= MAX_STATE {
        return Ok(());
    }
    Err(Error::new(ErrorCode::Refused, format!("a tool's state is limited to {} MB", MAX_STATE >> 20))
        .hint("Delete keys, or write to a granted folder."))
}

impl State {
    pub fn new(library: &Library, storage: Storage) -> Self {
        Self { library: library.clone(), storage, reads: Mutex::default(), deferred: None }
    }

    /// The same, with its writes kept back until [`State::write_deferred`].
    pub fn deferring(self) -> Self {
        Self { deferred: Some(Mutex::default()), ..self }
    }

    pub fn write_deferred(&self) -> std::result::Result<(), CallError> {
        let waiting = self.deferred.as_ref().map(|deferred| std::mem::take(&mut *deferred.lock()));
        waiting.into_iter().flatten().try_for_each(|(key, value)| self.write(&key, value))
    }

    /// None if it gave up waiting.
    async fn lock(&self, owner: &str) -> Result<Option<File>> {
        let home = self.library.home();
        let name = format!("state-{}", Digest::of(owner.as_bytes()).short());
        let started = Instant::now();
        loop {
            if let Some(lock) = home.try_lock(&name)? {
                lock.set_modified(SystemTime::now())?;
                return Ok(Some(lock));
            }
            tokio::time::sleep(Duration::from_millis(1)).await;
            let held_for = home.lock_path(&name).metadata()?.modified()?.elapsed().unwrap_or_default();
            // A new holder takes a moment to note its time.
            if held_for > LONGEST_HOLD && started.elapsed() > Duration::from_millis(50)
                || started.elapsed() > LONGEST_WAIT
            {
                return Ok(None);
            }
        }
    }

    pub async fn get(&self, key: &str) -> Result<Option<Value>> {
        if let Some(waiting) = self.deferred.as_ref().and_then(|deferred| deferred.lock().get(key).cloned()) {
            return Ok(waiting);
        }
        if let Storage::Tool(owner) = &self.storage
            && self.deferred.is_none()
            && self.reads.lock().open.is_empty()
        {
            let lock = self.lock(owner).await?;
            self.reads.lock().lock = lock;
        }
        let value = match &self.storage {
            Storage::Memory(values) => values.lock().get(key).cloned(),
            Storage::Tool(owner) | Storage::Conversation(owner) => {
                self.library.read(|db| Ok(db.state_value(owner, key)?))?
            }
        };
        let mut reads = self.reads.lock();
        reads.open.insert(key.to_owned());
        reads.seen.insert(key.to_owned(), value.clone());
        Ok(value)
    }

    pub fn keys(&self) -> Result<Vec<String>> {
        let mut keys: BTreeSet<String> = match &self.storage {
            Storage::Memory(values) => values.lock().keys().cloned().collect(),
            Storage::Tool(owner) | Storage::Conversation(owner) => {
                self.library.read(|db| Ok(db.state_keys(owner)?))?.into_iter().collect()
            }
        };
        for (key, value) in self.deferred.iter().flat_map(|deferred| deferred.lock().clone()) {
            _ = if value.is_some() { keys.insert(key) } else { keys.remove(&key) };
        }
        Ok(keys.into_iter().collect())
    }

    /// `None` deletes the key.
    pub fn set(&self, key: &str, value: Option<Value>) -> std::result::Result<(), CallError> {
        let Some(deferred) = &self.deferred else { return self.write(key, value) };
        let waiting = &mut *deferred.lock();
        waiting.insert(key.to_owned(), value);
        within_limit(json!(waiting).to_string().len()).inspect_err(|_| drop(waiting.remove(key))).map_err(Into::into)
    }

    fn write(&self, key: &str, value: Option<Value>) -> std::result::Result<(), CallError> {
        let expected = self.reads.lock().seen.get(key).cloned();
        let is_current = |now: Option<&Value>| expected.as_ref().is_none_or(|seen| seen.as_ref() == now);
        let written = match &self.storage {
            Storage::Memory(values) => {
                let mut values = values.lock();
                is_current(values.get(key)) && set_in_memory(&mut values, key, value.clone()).map(|()| true)?
            }
            Storage::Tool(owner) | Storage::Conversation(owner) => {
                if value.is_some() {
                    self.library.secret_values()?.refuse_to_store(&json!([key, value]), "a tool's state")?;
                }
                self.library.write_unsynced(|tx| {
                    if !is_current(tx.state_value(owner, key)?.as_ref()) {
                        return Ok(false);
                    }
                    tx.set_state_value(owner, key, value.as_ref())?;
                    within_limit(tx.state_bytes(owner)? as usize).map(|()| true)
                })?
            }
        };
        if !written {
            let message = format!("another call changed the state's {key:?} after this one had read it");
            return Err(CallError::new(codes::STATE_CONFLICT, message)
                .suggest("Nothing was written. Read it again, or call the tool again."));
        }
        let mut reads = self.reads.lock();
        if expected.is_some() {
            reads.seen.insert(key.to_owned(), value);
        }
        reads.open.remove(key);
        if reads.open.is_empty() {
            reads.lock = None;
        }
        Ok(())
    }

    /// Lets other calls go on, at this one's end.
    pub fn release(&self) {
        if self.deferred.is_none() {
            *self.reads.lock() = Reads::default();
        }
    }
}

fn set_in_memory(values: &mut BTreeMap<String, Value>, key: &str, value: Option<Value>) -> Result<()> {
    let Some(value) = value else {
        values.remove(key);
        return Ok(());
    };
    let others = values.iter().filter(|(other, _)| *other != key).map(|(key, value)| (key.as_str(), value));
    within_limit(others.chain([(key, &value)]).map(|(key, value)| key.len() + value.to_string().len()).sum())?;
    values.insert(key.to_owned(), value);
    Ok(())
}
