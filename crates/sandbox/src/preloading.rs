//! Imports that are made once for many calls: which they are, and for which calls they hold.
//! `wasm/snapshots.rs` keeps them as a memory image, and `native/linux/fork_server.rs` as a process.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolcrib_format::python::Import;
use toolcrib_format::{Digest, Places, Runtime};

use crate::Task;
use crate::disk::SCRATCH;
use crate::host::Host;

/// Imports that take longer are made by each call, under its own limit.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(30);

/// A tool's imports, and all else that a guest is told before it makes them.
pub(crate) struct Preload {
    pub imports: Vec<Import>,
    variables: BTreeMap<String, String>,
    cwd: String,
    has_packages: bool,
    has_shell: bool,
    lock: Digest,
}

/// What came of the imports, as the guest says.
#[derive(Deserialize)]
pub(crate) struct Report {
    /// How many of them can be made ahead. If that is not all, the interpreter is spoilt.
    pub fit: usize,
    /// Whether they loaded any module.
    pub loaded: bool,
    #[serde(flatten)]
    pub conditions: Conditions,
}

/// What the imports looked at. They hold for a call that would show them the same.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Conditions {
    /// The variables that were read, with None for one that was not set.
    variables: BTreeMap<String, Option<String>>,
    /// The names of all variables, if they were listed.
    listed: Option<BTreeSet<String>>,
    /// The working folder, if it was asked for.
    cwd: Option<String>,
    /// The top-level modules that are loaded, or were looked for.
    modules: BTreeSet<String>,
    /// Paths outside Python and the packages, where nothing was found.
    #[serde(default)]
    pub paths: BTreeSet<String>,
}

impl Preload {
    /// None if the job has no import that can be made ahead. A test may prepare things before it imports the tool.
    pub fn of(host: &Host) -> Option<Self> {
        let program = &host.job.program;
        let is_foreign =
            |import: &&Import| !program.modules().contains(import.module.split('.').next().unwrap_or_default());
        let imports: Vec<Import> = program.imports.iter().take_while(is_foreign).cloned().collect();
        (!imports.is_empty() && !matches!(host.job.task, Task::Tests { .. })).then(|| Self {
            imports,
            variables: host.base_environment(),
            cwd: host.places.project.clone(),
            has_packages: !program.packages.is_empty(),
            has_shell: program.runtime() == Runtime::Hybrid,
            lock: crate::packages::identity(&program.packages),
        })
    }

    /// The job for the first `count` imports. It holds no secret, no setting and no argument.
    pub fn job(&self, count: usize) -> Value {
        json!({
            "mode": "preload",
            "imports": self.imports[..count],
            "paths": Vec::from_iter(self.has_packages.then_some("/packages")),
            "env": self.variables,
            "cwd": self.cwd,
            "shell": self.has_shell,
        })
    }

    /// The same for imports that are interchangeable. With `placed`, only within one home and project.
    pub fn key(&self, owner: &str, placed: bool) -> Digest {
        let place = placed.then_some((&self.variables, &self.cwd));
        let parts = json!([owner, self.lock, self.imports, self.has_shell, self.variables.get("TZ"), place]);
        Digest::of(parts.to_string().as_bytes())
    }

    /// Whether imports that were made elsewhere saw something that differs here.
    pub fn is_elsewhere(&self, conditions: &Conditions) -> bool {
        !conditions.hold_in(&self.variables, &self.cwd)
    }
}

impl Conditions {
    fn hold_in(&self, variables: &BTreeMap<String, String>, cwd: &str) -> bool {
        self.variables.iter().all(|(name, value)| variables.get(name) == value.as_ref())
            && self.listed.as_ref().is_none_or(|names| names.iter().eq(variables.keys()))
            && self.cwd.as_ref().is_none_or(|own| own == cwd)
    }

    pub fn hold_for(&self, host: &Host) -> bool {
        let may_be_there = |path: &String| {
            let granted = host.disk.grants.iter().map(|grant| grant.path.as_str());
            let mut roots = granted.chain([SCRATCH, "/tool", "/libraries"]);
            roots.any(|root| Places::within(path, root).is_some() || Places::within(root, path).is_some())
        };
        self.hold_in(&host.environment(), &host.places.project)
            && self.modules.is_disjoint(host.job.program.modules())
            && !self.paths.iter().any(may_be_there)
    }
}
