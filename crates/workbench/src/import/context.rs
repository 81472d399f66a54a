//! A `context.yaml` as a source of proposals, once or for as long as a server runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use toolcrib_format::context::Surroundings;
use toolcrib_format::foreign::Adapted;
use toolcrib_format::{NoticeKind, Permissions, ProposalState, Skill, SkillName, Source, context, document};
use toolcrib_library::{Error, ErrorCode, Result, read_bounded};
use toolcrib_review::open_row;
use toolcrib_store::ContextTools;
use toolcrib_system::RealPath;

use crate::{ImportReport, Importer};

const AGENT: &str = "context.yaml";
const LOOK_EVERY: Duration = Duration::from_millis(300);

/// An environment variable, or one that CTX predefines. Commands work in the file's folder, wherever it was read from.
fn variable(file: &Path, name: &str) -> Option<String> {
    let shown = |path: &Path| path.display().to_string();
    if name == "PWD" {
        return file.parent().map(shown);
    }
    std::env::var(name).ok().or_else(|| match name {
        "ROOT_PATH" => file.parent().map(shown),
        "CONFIG_PATH" => Some(shown(file)),
        "HOME_DIR" => dirs::home_dir().as_deref().map(shown),

        "USER" => whoami::username().ok(),
        "HOSTNAME" => whoami::hostname().ok(),
        "OS" => Some(
            if cfg!(windows) {
                "Windows"
            } else if cfg!(target_os = "macos") {
                "Darwin"
            } else {
                "Linux"
            }
            .to_owned(),
        ),
        _ => None,
    })
}

impl Importer {
    /// A file that was fetched has no folder here, and learns nothing of the environment.
    pub(super) fn context_tools(&self, document: &Value, file: Option<&Path>) -> Result<Vec<Result<Adapted>>> {
        let secrets = self.library().secret_values()?;
        let variable = |name: &str| variable(file?, name);
        let folder = file.and_then(Path::parent).map_or("$PROJECT".to_owned(), |folder| folder.display().to_string());
        let around = Surroundings { folder, variable: &variable, has_secret: &|name| secrets.contains(name) };
        let tool = |tool: context::ContextTool| {
            let mut adapted = tool.adapted?;
            (adapted.spec.origin.door, adapted.spec.origin.agent) = (Source::Context, AGENT.to_owned());
            let wanted = Skill::read(adapted.spec.name.clone(), adapted.spec.bundle.clone())
                .map_or_else(|_| Permissions::default(), |skill| skill.permissions());
            for name in wanted.secrets.keys() {
                match (variable(name), self.library().secret_values()?.contains(name)) {
                    (Some(value), false) if let Some(authority) = &self.authority => {
                        self.library().set_secret(authority, name, &value)?;
                        adapted
                            .warnings
                            .push(format!("{name} was copied from the environment to the library's secrets"));
                    }
                    (_, false) => adapted.warnings.push(format!("It needs a secret. Run: toolcrib secret set {name}")),
                    (Some(value), true) if self.library().named_secret(name)?.as_deref() != Some(value.trim()) => {
                        adapted.warnings.push(format!(
                            "{name} in the environment differs from the library's secret, which is the one used. To \
                             change it, run: toolcrib secret set {name}"
                        ))
                    }
                    (_, true) => {}
                }
            }
            Ok(adapted)
        };
        Ok(context::read(document, &around)?.into_iter().map(tool).collect())
    }

    async fn reload_context(&self, file: &Path, bytes: &[u8]) -> Result<ImportReport> {
        let document = document::parse(bytes).map_err(|problem| Error::from(problem).in_file(file))?;
        if document["tools"].is_null() && document["rag"].is_null() {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                "has neither `tools` nor `rag`, so its tools stay as they are",
            )
            .in_file(file));
        }
        let tools = self
            .context_tools(&context::as_spelled(document, bytes), Some(file))
            .map_err(|error| error.in_file(file))?;
        let now: BTreeSet<SkillName> = tools.iter().flatten().map(|tool| tool.spec.name.clone()).collect();
        let mut report = ImportReport::default();
        self.take_in(tools.into_iter().map(|tool| (file.to_owned(), tool)).collect(), false, &|text| text, &mut report)
            .await;
        self.follow_entries(file, now, &report).map(|()| report)
    }

    /// Disables the tools that the file no longer has. They come back with their entries.
    pub(super) fn follow_entries(&self, file: &Path, now: BTreeSet<SkillName>, report: &ImportReport) -> Result<()> {
        // A tool that is only written wrongly for now stays as it was approved.
        if report.refused.iter().any(|refused| Path::new(&refused.path) == file) {
            return Ok(());
        }
        let Some(authority) = &self.authority else { return Ok(()) };
        let key = file.display().to_string();
        let ContextTools { listed: before, mut dropped } = self.library().read(|db| Ok(db.context_tools(&key)?))?;
        for name in before.union(&now) {
            self.withdraw_outdated(name, report)?;
        }
        for name in before.difference(&now).filter(|name| self.is_live_from_context(name)) {
            self.library().set_enabled(authority, name.as_str(), false)?;
            tracing::warn!("{name} is disabled: {} no longer has it", file.display());
            dropped.insert(name.clone());
        }
        for name in now.iter().filter(|name| dropped.remove(*name)) {
            self.library().set_enabled(authority, name.as_str(), true)?;
        }
        self.library().write(|tx| Ok(tx.set_context_tools(&key, &ContextTools { listed: now, dropped })?))
    }

    fn is_live_from_context(&self, name: &SkillName) -> bool {
        let versions = self.library().history(name.as_str()).unwrap_or_default();
        self.runner().enabled(name.as_str()).is_ok()
            && versions.iter().any(|version| version.live && version.agent == AGENT)
    }

    /// Takes an entry out of the queue once the file has lost it, or is back at what is live.
    fn withdraw_outdated(&self, name: &SkillName, report: &ImportReport) -> Result<()> {
        self.library().write(|tx| match open_row(tx, name)? {
            Some(open)
                if open.newest.origin.door == Source::Context
                    && report.imported.iter().all(|tool| tool.proposal != open.id) =>
            {
                self.reviews().withdraw(tx, &open, "The file no longer holds this.")
            }
            _ => Ok(()),
        })
    }

    /// Refuses a file that cannot be read now. From then on, each change to it is proposed.
    pub(crate) fn follow(&self, file: &Path) -> Result<()> {
        let file: PathBuf = self.library().typed_path(file).real_path().map_err(Error::at(file))?;
        document::parse(&read_bounded(&file, document::MAX_BYTES)?)
            .map_err(|problem| Error::from(problem).in_file(&file))?;
        let importer = self.clone();
        tokio::spawn(async move {
            let read = || read_bounded(&file, document::MAX_BYTES).ok();
            let (mut loaded, mut last) = (None, read());
            loop {
                // The same bytes twice, so that a half-written file is never taken.
                let now = read();
                if now == last
                    && now != loaded
                    && let Some(bytes) = &now
                {
                    let failure = importer.reload_context(&file, bytes).await.and_then(explain).err();
                    importer.library().note_outcome(NoticeKind::Context, &file.to_string_lossy(), failure.as_ref());
                    loaded.clone_from(&now);
                }
                last = now;
                tokio::time::sleep(LOOK_EVERY).await;
            }
        });
        Ok(())
    }
}

/// Logs what waits for review, and fails with what was refused.
fn explain(report: ImportReport) -> Result<()> {
    for tool in report.imported.iter().filter(|tool| tool.state != ProposalState::Approved) {
        tracing::warn!(
            "{} is {}: see `toolcrib review {}`. {}",
            tool.name,
            document::word(&tool.state),
            tool.proposal,
            tool.warnings.join(". ")
        );
    }
    let reasons: Vec<&str> = report.refused.iter().map(|refused| refused.reason.as_str()).collect();
    if reasons.is_empty() { Ok(()) } else { Err(Error::new(ErrorCode::InvalidInput, reasons.join("\n"))) }
}
