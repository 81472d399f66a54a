//! The cards of all live tools, kept in memory and brought up to date from the change table.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde_json::Value;
use toolcrib_format::{CallName, Card, ChangeKind, SkillName};
use toolcrib_store::LiveTool;

use crate::{Library, Result, effective_permissions};

pub type Entries = BTreeMap<SkillName, Arc<Entry>>;

/// The entries, and the last change that they reflect.
#[derive(Default)]
pub(crate) struct Catalog(Mutex<Option<(i64, Arc<Entries>)>>);

pub struct Entry {
    pub tool: LiveTool,
    pub card: Card,
    terms: OnceLock<Arc<Vec<String>>>,
}

impl Entry {
    /// The words that search finds it by, which `make` works out once.
    pub fn terms(&self, make: fn(&Card) -> Vec<String>) -> &Arc<Vec<String>> {
        self.terms.get_or_init(|| Arc::new(make(&self.card)))
    }

    pub fn definitions(&self) -> Vec<Value> {
        let permissions = effective_permissions(&self.card.permissions, &self.tool.overrides);
        self.card.functions.iter().map(|function| function.definition(&permissions)).collect()
    }

    /// Its functions' names, or its own if it has none.
    pub fn callable_names(&self) -> impl Iterator<Item = &str> {
        let own = self.card.functions.is_empty().then_some(self.card.name.as_str());
        self.card.functions.iter().map(|function| function.served_as.as_str()).chain(own)
    }
}

impl Library {
    pub fn catalog(&self) -> Result<Arc<Entries>> {
        let mut known = self.shared.catalog.0.lock();
        self.read(|db| {
            let load = |only| -> Result<Vec<_>> {
                let entry = |(tool, card): (LiveTool, Card)| {
                    (card.skill.clone(), Arc::new(Entry { tool, card, terms: OnceLock::new() }))
                };
                Ok(db.live_tools(only)?.into_iter().map(entry).collect())
            };
            let (seq, mut entries) = match known.take() {
                None => (db.last_change()?, Arc::new(load(None)?.into_iter().collect::<Entries>())),
                Some(known) => known,
            };
            let (changes, seq) = db.changes_since(seq)?;
            let names: Vec<_> = changes
                .iter()
                .filter(|change| change.kind == ChangeKind::Tool)
                .map(|change| SkillName::parse(&change.key).ok())
                .collect();
            for name in &names {
                let entries = Arc::make_mut(&mut entries);
                match name {
                    Some(name) => drop(entries.remove(name)),
                    None => entries.clear(),
                }
                entries.extend(load(name.as_ref())?);
            }
            Ok(known.insert((seq, entries)).1.clone())
        })
    }

    /// Live tools that call this skill or use it as a library.
    pub fn dependents(&self, skill: &SkillName) -> Result<Vec<String>> {
        let calls = |card: &Card| {
            card.permissions.tools.iter().any(|name| CallName::parse(name).is_ok_and(|name| name.skill == *skill))
        };
        let catalog = self.catalog()?;
        Ok(catalog
            .values()
            .map(|entry| &entry.card)
            .filter(|card| card.libraries.contains(skill) || calls(card))
            .map(|card| card.name.clone())
            .collect())
    }
}
