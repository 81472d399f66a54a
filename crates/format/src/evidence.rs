//! What Toolcrib found out about one revision, for a reviewer to weigh.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Access, CallEffects, CallResult, ChangedEffects, Permissions};

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Evidence {
    pub checks: Vec<Check>,
    /// Findings that stand. Those that a person waived are in `waived`.
    pub findings: Vec<Finding>,
    pub waived: Vec<WaivedFinding>,
    /// How it differs from the live version. For a new tool, only its permissions.
    pub changes: Changes,
    pub tests: Vec<TestReport>,
    pub coverage: Option<Coverage>,
    /// Null until the mutation run ends, which may be after the verdict.
    pub mutation: Option<Mutation>,
    pub observed: Observed,
    /// The call that the agent means to make, run on fixtures.
    pub request_call: Option<RequestCall>,
    /// What each example, and the call that the agent means to make, did on fixtures.
    pub effects: Vec<CallEffects>,
    /// False if it was not run, or was checked by a release that kept no effects. Then an empty `effects` says nothing.
    pub effects_observed: bool,
    /// It has code that could not be run here, such as another server's.
    pub not_run: bool,
    /// From the start of the checks to the verdict.
    pub seconds: f64,
}

impl Evidence {
    pub fn failed(&self) -> bool {
        self.checks.iter().any(|check| check.status == CheckStatus::Failed)
    }

    /// How many findings a reviewer should look at: all but notes, and remarks on thin documentation.
    pub fn weighty_findings(&self) -> usize {
        let is_weighty = |finding: &&Finding| finding.severity > Severity::Info && !finding.rule.starts_with("thin-");
        self.findings.iter().filter(is_weighty).count()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Check {
    pub name: CheckName,
    pub status: CheckStatus,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckName {
    Structure,
    Docs,
    Syntax,
    Security,
    Novelty,
    Dependencies,
    Integration,
    Examples,
    Tests,
    BasicExecution,
    ParameterValidation,
    ErrorHandling,
    ReturnFormat,
    Performance,
    RealUse,
    Effects,
    Behaviour,
    Permissions,
    /// Only there if the checks were stopped.
    Stopped,
}

impl CheckName {
    /// Those that every proposal has.
    pub const IN_ORDER: [Self; 18] = [
        Self::Structure,
        Self::Docs,
        Self::Syntax,
        Self::Security,
        Self::Novelty,
        Self::Dependencies,
        Self::Integration,
        Self::Examples,
        Self::Tests,
        Self::BasicExecution,
        Self::ParameterValidation,
        Self::ErrorHandling,
        Self::ReturnFormat,
        Self::Performance,
        Self::RealUse,
        Self::Effects,
        Self::Behaviour,
        Self::Permissions,
    ];
}

impl Check {
    pub fn new(name: CheckName, status: CheckStatus, detail: impl Into<String>) -> Self {
        Self { name, status, detail: detail.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckStatus {
    Passed,
    Warned,
    Failed,
    Skipped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    pub message: String,
    pub file: String,
    pub line: u32,
    pub fix: String,
    /// Names the rule and the code that it points at. A waiver holds while this stays the same.
    pub fingerprint: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct WaivedFinding {
    #[serde(flatten)]
    pub finding: Finding,
    pub reason: String,
    pub by: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Changes {
    /// Calls whose answer changed.
    pub behaviour: Vec<ChangedCall>,
    /// How many more there are, all of made-up inputs.
    pub behaviour_unlisted: u32,
    /// How many of those are `private`.
    pub behaviour_unlisted_private: u32,
    /// Calls whose effects changed. Of those that were made up, only a few are listed.
    pub effects: Vec<ChangedEffects>,
    /// How many more there are.
    pub effects_unlisted: u32,
    /// How many of those are `private`.
    pub effects_unlisted_private: u32,
    /// How many calls ran on both versions.
    pub compared: u32,
    /// How many of those are `private`.
    pub compared_private: u32,
    pub not_comparable: Vec<UncomparedCall>,
    /// Such as `net: api.example.com`.
    pub permissions_added: Vec<String>,
    pub permissions_removed: Vec<String>,
    /// Tests by name, and examples by their arguments.
    pub tests_removed: Vec<String>,
    /// Schema changes that can break a caller, in words.
    pub breaking: Vec<String>,
    /// Schema changes that cannot.
    pub additions: Vec<String>,
}

impl Changes {
    /// How many calls gave another answer, listed or not.
    pub fn changed_answers(&self) -> usize {
        self.behaviour.len() + self.behaviour_unlisted as usize
    }

    /// How many calls did something else, listed or not.
    pub fn changed_effects(&self) -> usize {
        self.effects.len() + self.effects_unlisted as usize
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ChangedCall {
    pub function: String,
    pub args: Value,
    /// The returned value, or `{"error": CODE, "message": ...}`.
    pub before: Value,
    pub after: Value,
    pub source: InputSource,
    /// It is a recorded call, or was made from one. Only a person is shown it.
    pub private: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct UncomparedCall {
    pub function: String,
    pub args: Value,
    pub reason: String,
    /// It is a recorded call, or was made from one. Only a person is shown it.
    pub private: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum InputSource {
    Example,
    Recorded,
    Generated,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TestReport {
    pub name: String,
    /// An example is compared by the host. A test is reported by the tool's own code.
    #[serde(default)]
    pub kind: TestKind,
    pub status: TestStatus,
    pub detail: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    #[serde(default)]
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TestKind {
    Example,
    #[default]
    SelfReported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TestStatus {
    Passed,
    Failed,
    Skipped,
}

/// Lines that the author's examples and tests ran, as the guest reports them.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Coverage {
    pub percent: f64,
    pub files: Vec<FileCoverage>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FileCoverage {
    pub file: String,
    pub lines: u32,
    pub missed: Vec<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Mutation {
    /// Small faults that could be made. The time budget may allow fewer to be tried.
    pub possible: u32,
    pub tried: u32,
    /// Faults that no example or test noticed.
    pub survivors: Vec<Survivor>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Survivor {
    pub file: String,
    pub line: u32,
    pub change: String,
}

/// What the host saw the tool reach for while it was checked.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Observed {
    pub accesses: Vec<Access>,
    /// Declared permissions that nothing used.
    pub unused: Vec<String>,
    /// The least that would allow every access that was granted.
    pub narrowest: Permissions,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RequestCall {
    pub function: String,
    pub args: Value,
    pub result: CallResult,
}
