//! Keeps a key and an address with the provider that they were chosen for.

use serde_json::{Value, json};
use toolcrib_format::document;
use toolcrib_store::notes;

use crate::{Authority, Config, Library, Result};

/// The settings that lead to one kind of server.
struct Service {
    provider: &'static str,
    /// The provider's value under which no server is asked.
    off: &'static str,
    address_and_key: [&'static str; 2],
}

const SERVICES: [Service; 2] = [
    Service { provider: "model_provider", off: "none", address_and_key: ["model_url", "model_secret"] },
    Service { provider: "knowledge_backend", off: "embedded", address_and_key: ["knowledge_url", "knowledge_secret"] },
];

impl Library {
    /// The provider that is set, or while that is off the one that was set before.
    fn last_provider(&self, service: &Service) -> Result<Option<Value>> {
        let now = self.config()?.get(service.provider)?;
        if now != service.off {
            return Ok(Some(now));
        }
        let mut earlier = self.read(|db| Ok(db.note(notes::LAST_PROVIDERS)?))?.unwrap_or_default();
        Ok(earlier.remove(service.provider))
    }

    /// The settings that this change would clear, since they hold another provider's address or key.
    pub fn settings_left_behind(&self, key: &str, value: &Value) -> Result<Vec<&'static str>> {
        let Some(service) = SERVICES.iter().find(|service| service.provider == key && *value != service.off) else {
            return Ok(Vec::new());
        };
        if self.last_provider(service)?.is_none_or(|last| last == *value) {
            return Ok(Vec::new());
        }
        let config = self.config()?;
        let mut left = Vec::new();
        for setting in service.address_and_key {
            if config.get(setting)? != "" {
                left.push(setting);
            }
        }
        Ok(left)
    }

    /// Clears those settings. It comes before the change, so that no process sees the old key with the new provider.
    pub(crate) fn leave_provider(&self, authority: &Authority, key: &str, value: &Value) -> Result<()> {
        let Some(service) = SERVICES.iter().find(|service| service.provider == key) else { return Ok(()) };
        document::typed::<Config>(json!({key: value}))?;
        for setting in self.settings_left_behind(key, value)? {
            self.set_setting(authority, setting, "".into())?;
        }
        let Some(last) = self.last_provider(service)? else { return Ok(()) };
        self.write(|tx| {
            let mut earlier = tx.note(notes::LAST_PROVIDERS)?.unwrap_or_default();
            earlier.insert(key.to_owned(), last);
            Ok(tx.set_note(notes::LAST_PROVIDERS, &earlier)?)
        })
    }
}
