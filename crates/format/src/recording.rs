//! What a real call read, so that another version can be run on the same without reaching a server or a disk.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{FileFixture, HttpFixture, Mask, Millis};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    /// The call's arguments, if one of them named the project or the home, with those as a manifest writes them.
    pub args: Option<Value>,
    /// The responses, in their order.
    pub http: Vec<HttpFixture>,
    /// Each path as the call first found it, as a manifest writes it.
    pub files: BTreeMap<String, RecordedFile>,
    /// What other tools, the model, collections and the state answered.
    pub answers: Vec<RecordedAnswer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum RecordedFile {
    Absent,
    /// If it was `listed`, all that it held is in the recording.
    Folder {
        listed: bool,
    },
    /// It has no `content` if it was not read, was too large, or may hold credentials.
    File {
        size: u64,
        modified: Option<Millis>,
        content: Option<FileFixture>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedAnswer {
    pub request: Value,
    pub answer: Value,
}

impl Recording {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn answer(&self, request: &Value) -> Option<&Value> {
        self.answers.iter().find(|known| known.request == *request).map(|known| &known.answer)
    }

    /// Whether the call saw that nothing was at this path.
    pub fn shows_absent(&self, path: &str) -> bool {
        if let Some(known) = self.files.get(path) {
            return *known == RecordedFile::Absent;
        }
        path.rsplit_once('/').is_some_and(|(parent, _)| {
            self.files.get(parent) == Some(&RecordedFile::Folder { listed: true }) || self.shows_absent(parent)
        })
    }
}

impl Mask for RecordedFile {
    fn mask(&mut self, mask: &dyn Fn(&mut String)) {
        if let Self::File { content: Some(FileFixture::Text(text)), .. } = self {
            mask(text);
        }
    }
}
