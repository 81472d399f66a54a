//! What a person should know of, and no answer to a request of theirs would tell them. Each goes with its cause.

use std::collections::HashSet;

use toolcrib_format::{Notice, NoticeKind};
use toolcrib_library::{Result, SignInState, listed};

use crate::Workbench;

impl Workbench {
    pub fn notices(&self) -> Result<Vec<Notice>> {
        let library = self.library();
        let mut notices = library.failures()?;
        let mut add =
            |kind, subject: &str, message| notices.push(Notice { kind, subject: subject.to_owned(), message });
        for complaint in &library.config()?.unknown_keys {
            add(NoticeKind::Setting, "config.toml", complaint.clone());
        }
        let catalog = library.catalog()?;
        let disabled: HashSet<&String> =
            catalog.values().filter(|entry| !entry.tool.enabled).map(|entry| &entry.card.name).collect();
        for (file, dropped) in library.read(|db| Ok(db.dropped_context_tools()?))? {
            for name in dropped.iter().filter(|name| disabled.contains(&name.to_string())) {
                let message =
                    format!("It no longer has {name}, which is now disabled. Put the entry back, or remove the tool.");
                add(NoticeKind::Context, &file, message);
            }
        }
        for mut secret in library.secrets()? {
            secret.used_by.retain(|user| !disabled.contains(user));
            if secret.used_by.is_empty() {
                continue;
            }
            if let Some(problem) = secret.problem {
                add(NoticeKind::Secret, &secret.name, format!("It cannot be read: {problem}"));
            } else if secret.sign_in == Some(SignInState::Ended) {
                add(
                    NoticeKind::Secret,
                    &secret.name,
                    format!("Its sign-in has ended, and is needed by {}.", listed(&secret.used_by)),
                );
            } else if secret.kept_in.is_none() {
                add(
                    NoticeKind::Secret,
                    &secret.name,
                    format!(
                        "It is not set, and is needed by {}. Set it, or disable what needs it.",
                        listed(&secret.used_by)
                    ),
                );
            }
        }
        for view in self.profiles()? {
            for message in view.problem.into_iter().chain(view.warnings) {
                add(NoticeKind::Profile, &view.name, message);
            }
        }
        Ok(notices)
    }
}
