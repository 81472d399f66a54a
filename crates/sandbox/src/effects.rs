//! The journal of one job's effects, within fixed caps. Every capability that does something writes it here.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::json;
use sha2::{Digest, Sha256};
use toolcrib_format::effect::short_digest;
use toolcrib_format::{Effect, RunEvent};

use crate::Services;

const MAX_EFFECTS: usize = 500;
/// Past this, effects are kept by their names and digests.
const MAX_BYTES: usize = 256 << 10;
/// Past this, they are only counted.
const MAX_ABRIDGED_BYTES: usize = 1 << 20;

pub(crate) struct EffectLog {
    services: Arc<dyn Services>,
    entries: Mutex<Entries>,
}

#[derive(Default)]
struct Entries {
    listed: Vec<Effect>,
    bytes: usize,
    /// How many events were sent.
    announced: usize,
    unlisted: u32,
    unlisted_digest: Sha256,
}

/// An effect's place in the journal, by which its outcome is added later.
#[derive(Clone, Copy)]
pub(crate) struct EffectId(Option<usize>);

fn size(effect: &Effect) -> usize {
    json!(effect).to_string().len()
}

impl Entries {
    fn add(&mut self, mut effect: Effect) -> EffectId {
        let mut bytes = size(&effect);
        if self.bytes + bytes > MAX_BYTES {
            effect.abridge();
            bytes = size(&effect);
        }
        let has_room = self.listed.len() < MAX_EFFECTS && self.bytes + bytes <= MAX_ABRIDGED_BYTES;
        if !has_room && !matches!(effect, Effect::Unseen { .. }) {
            self.count(&effect);
            return EffectId(None);
        }
        self.bytes += bytes;
        self.listed.push(effect);
        EffectId(Some(self.listed.len() - 1))
    }

    fn count(&mut self, effect: &Effect) {
        self.unlisted = self.unlisted.saturating_add(1);
        self.unlisted_digest.update(json!(effect).to_string());
    }
}

impl EffectLog {
    pub fn new(services: Arc<dyn Services>) -> Self {
        Self { services, entries: Mutex::default() }
    }

    /// Notes an effect before it is carried out, so that one that fails or hangs is on record.
    pub fn note(&self, effect: Effect) -> EffectId {
        let mut entries = self.entries.lock();
        let id = entries.add(effect);
        let listed = id.0.map(|at| entries.listed[at].clone());
        drop(entries);
        if let Some(effect) = listed {
            self.announce(effect);
        }
        id
    }

    /// Tells whoever watches the run, and keeps nothing.
    pub fn announce(&self, effect: Effect) {
        let mut entries = self.entries.lock();
        entries.announced += 1;
        if entries.announced <= MAX_EFFECTS {
            drop(entries);
            self.services.event(RunEvent::Effect { effect });
        }
    }

    /// Keeps effects that were already announced.
    pub fn extend(&self, effects: impl IntoIterator<Item = Effect>) {
        let mut entries = self.entries.lock();
        for effect in effects {
            entries.add(effect);
        }
    }

    pub fn unseen(&self, what: &str) {
        let effect = Effect::Unseen { what: what.to_owned() };
        if !self.entries.lock().listed.contains(&effect) {
            self.note(effect);
        }
    }

    /// Adds to an effect what came of it.
    pub fn amend(&self, id: EffectId, change: impl FnOnce(&mut Effect)) {
        let entries = &mut *self.entries.lock();
        let Some(effect) = id.0.and_then(|at| entries.listed.get_mut(at)) else { return };
        let mut amended = effect.clone();
        change(&mut amended);
        let others = entries.bytes - size(effect);
        if others + size(&amended) > MAX_BYTES.max(entries.bytes + 8) {
            amended.abridge();
        }
        let bytes = others + size(&amended);
        if bytes > MAX_ABRIDGED_BYTES {
            return entries.count(&amended);
        }
        (*effect, entries.bytes) = (amended, bytes);
    }

    /// The first effect of which `test` holds.
    pub fn find(&self, test: impl Fn(&Effect) -> bool) -> Option<EffectId> {
        self.entries.lock().listed.iter().position(test).map(|at| EffectId(Some(at)))
    }

    pub fn take(&self) -> Vec<Effect> {
        let Entries { mut listed, unlisted, unlisted_digest, .. } = std::mem::take(&mut *self.entries.lock());
        if unlisted > 0 {
            listed.push(Effect::More { count: unlisted, digest: short_digest(&unlisted_digest.finalize()) });
        }
        listed
    }
}
