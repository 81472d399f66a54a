//! What the window shows of the library as a whole.

use serde::Serialize;
use toolcrib_format::ChangeKind;
use toolcrib_library::{Config, Result, SecretSummary};
use toolcrib_review::waits_for_reviewer;
use toolcrib_store::notes;
use ts_rs::TS;

use crate::Workbench;
use crate::connect::ClientStatus;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Overview {
    pub home: String,
    pub version: String,
    /// The name that this person's decisions carry.
    pub reviewer: String,
    /// Proposals that wait for a person.
    pub queue: u32,
    pub tools: u32,
    pub running: u32,
    /// Calls that wait for a person.
    pub held: u32,
    /// The library is empty and the welcome has not been dismissed.
    pub first_run: bool,
    /// An interpreter is being compiled for this machine, which happens once.
    pub compiling: bool,
    /// A language model is configured.
    pub has_model: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Settings {
    #[serde(flatten)]
    pub config: Config,
    pub skills_folder: String,
    pub secrets: Vec<SecretSummary>,
    pub clients: Vec<ClientStatus>,
}

impl Workbench {
    /// Whether an interpreter is being compiled for this machine, which happens once.
    pub fn compiling(&self) -> bool {
        self.runner().sandbox().compiling()
    }

    pub fn overview(&self) -> Result<Overview> {
        let held = self.library().count_held()?;
        self.library().read(|db| {
            let tools = db.live_count()?;
            let queue =
                db.open_states()?.into_iter().filter(|(state, accepted)| waits_for_reviewer(*state, *accepted)).count()
                    as u32;
            Ok(Overview {
                home: self.library().home().path().display().to_string(),
                version: env!("CARGO_PKG_VERSION").to_owned(),
                reviewer: self.library().actor().signature(),
                queue,
                tools,
                running: db.unended_runs(i64::MAX)?,
                held,
                first_run: tools + queue == 0 && db.note(notes::WELCOMED)?.is_none(),
                compiling: self.compiling(),
                has_model: self.library().model().is_configured(),
            })
        })
    }

    pub fn dismiss_welcome(&self) -> Result<()> {
        self.library()
            .write(|tx| Ok(tx.set_note(notes::WELCOMED, &true).and_then(|()| tx.changed(ChangeKind::Settings, ""))?))
    }

    pub fn settings(&self) -> Result<Settings> {
        let config = self.library().config()?;
        Ok(Settings {
            config: (*config).clone(),
            skills_folder: self.library().home().skills().display().to_string(),
            secrets: self.library().secrets()?,
            clients: self.clients().statuses(),
        })
    }
}
