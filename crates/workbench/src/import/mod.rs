//! Brings in what was written for other programs. All of it is checked and reviewed, and one bad item stops no other.

pub(crate) mod archive;
pub(crate) mod clients;
mod context;
mod script;
pub(crate) mod tree;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Serialize;
use toolcrib_format::document::word;
use toolcrib_format::foreign::Adapted;
use toolcrib_format::{CallName, CheckStatus, Evidence, ProposalId, ProposalState, Skill, SkillName, Source};
use toolcrib_library::{
    Authority, Error, ErrorCode, Library, Purpose, Repository, Result, git_address, is_git_url, needs_person,
};
use toolcrib_review::Reviews;
use toolcrib_runner::Runner;
use toolcrib_system::RealPath;
use ts_rs::TS;

use self::tree::Item;
use crate::Generator;

const MAX_UNPACKED: u64 = 512 << 20;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct ImportReport {
    pub imported: Vec<Imported>,
    pub refused: Vec<Refused>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Imported {
    pub name: String,
    pub warnings: Vec<String>,
    pub path: String,
    pub proposal: ProposalId,
    pub state: ProposalState,
    /// The library had these very files before, so nothing was filed.
    pub repeated: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Refused {
    pub path: String,
    pub reason: String,
}

/// The first check that failed.
pub(crate) fn failure(evidence: &Evidence) -> Option<String> {
    let failed = evidence.checks.iter().find(|check| check.status == CheckStatus::Failed);
    failed.map(|check| format!("{}: {}", word(&check.name), check.detail))
}

/// The other skills that this one imports or calls.
pub(crate) fn needs(skill: &Skill) -> Vec<SkillName> {
    let card = skill.card();
    let called = card.permissions.tools.iter().filter_map(|name| CallName::parse(name).ok()).map(|name| name.skill);
    card.libraries.iter().cloned().chain(called).filter(|other| *other != skill.name).collect()
}

/// Puts each item after the skills that it imports or calls. Those that need each other keep their order.
pub(crate) fn sort_by_need<T>(items: &mut Vec<T>, skill_of: impl Fn(&T) -> Option<Skill>) {
    let with_needs = |skill: Skill| (skill.name.clone(), needs(&skill));
    let mut left: Vec<_> = items.drain(..).map(|item| (skill_of(&item).map(with_needs), item)).collect();
    while !left.is_empty() {
        let waiting: HashSet<SkillName> = left.iter().filter_map(|(own, _)| Some(own.as_ref()?.0.clone())).collect();
        let (mut ready, mut rest): (Vec<_>, Vec<_>) = left
            .into_iter()
            .partition(|(own, _)| own.iter().all(|(_, needed)| needed.iter().all(|other| !waiting.contains(other))));
        if ready.is_empty() {
            std::mem::swap(&mut ready, &mut rest);
        }
        items.extend(ready.into_iter().map(|(_, item)| item));
        left = rest;
    }
}

/// Proposes what it finds in files, archives and repositories.
#[derive(Clone)]
pub struct Importer {
    pub(crate) generator: Generator,
    /// Without it, an import approves nothing, stores no secret and disables no tool.
    pub(crate) authority: Option<Authority>,
}

impl Importer {
    fn library(&self) -> &Library {
        self.generator.library()
    }

    fn runner(&self) -> &Runner {
        self.generator.runner()
    }

    fn reviews(&self) -> &Reviews {
        &self.generator.reviews
    }

    /// `source` is a file, a folder, a zip or a git URL. With `approve`, the person approves all that does not fail.
    pub async fn import(&self, source: &str, approve: bool) -> Result<ImportReport> {
        if approve && self.authority.is_none() {
            return Err(needs_person(self.library().actor()));
        }
        let source = self.library().typed_source(source);
        let source = source.as_str();
        let scratch = tempfile::tempdir()?;
        // A skill at the root of an archive or repository may take its name from its folder.
        let stem = Path::new(source.trim_end_matches('/'))
            .file_stem()
            .and_then(|stem| SkillName::lenient(&stem.to_string_lossy()));
        let (copy, mut report) = (
            scratch.path().real_path()?.join(stem.as_ref().map_or("skill", SkillName::as_str)),
            ImportReport::default(),
        );
        let is_copy = is_git_url(source) || archive::is_zip(Path::new(source));
        if is_git_url(source) {
            Repository(&copy).mirror(&git_address(source)?, Purpose::Reading).await?;
        } else if is_copy {
            std::fs::create_dir(&copy)?;
            report.refused = archive::unpack(Path::new(source), &copy, MAX_UNPACKED)?;
        }
        let root =
            if is_copy { copy.clone() } else { Path::new(source).real_path().map_err(Error::at(Path::new(source)))? };
        let found = tokio::task::spawn_blocking(move || tree::find(&root)).await??;
        if found.is_empty() && report.refused.is_empty() {
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("{source} holds no skill, spec, function definition or context.yaml"),
            ));
        }
        let shown = |text: String| text.replace(&copy.display().to_string(), source);
        let (mut tools, mut contexts) = (Vec::new(), HashMap::<PathBuf, BTreeSet<SkillName>>::new());
        for (path, item) in found {
            match item {
                Ok(Item::Tool(mut tool)) => {
                    tool.spec.origin.door = Source::Import;
                    tools.push((path, Ok(*tool)));
                }
                Ok(Item::Context(document)) => {
                    let read = self.context_tools(&document, (!is_copy).then_some(path.as_path()));
                    let names = read.iter().flatten().flatten().map(|tool| tool.spec.name.clone());
                    contexts.entry(path.clone()).or_default().extend(names);
                    tools.extend(
                        read.unwrap_or_else(|error| vec![Err(error)]).into_iter().map(|tool| (path.clone(), tool)),
                    );
                }
                Err(error) => tools.push((path, Err(error))),
            }
        }
        self.take_in(tools, approve, &shown, &mut report).await;
        for (file, names) in contexts.into_iter().filter(|_| !is_copy) {
            self.follow_entries(&file, names, &report)?;
        }
        Ok(report)
    }

    async fn take_in(
        &self,
        mut tools: Vec<(PathBuf, Result<Adapted>)>,
        approve: bool,
        shown: &(dyn Fn(String) -> String + Sync),
        report: &mut ImportReport,
    ) {
        let read = |tool: &Adapted| Skill::read(tool.spec.name.clone(), tool.spec.bundle.clone()).ok();
        sort_by_need(&mut tools, |(_, tool)| tool.as_ref().ok().and_then(read));
        let mut taken = HashMap::new();
        for (path, tool) in tools {
            let path = shown(path.display().to_string());
            let imported = async {
                let tool = tool?;
                match taken.get(&tool.spec.name) {
                    // Repositories often hold one skill once for each client.
                    Some((_, digest)) if *digest == tool.spec.bundle.digest() => return Ok(None),
                    Some((first, _)) => {
                        return Err(Error::new(
                            ErrorCode::Refused,
                            format!("{first} is also named {}, and differs", tool.spec.name),
                        ));
                    }
                    None => taken.insert(tool.spec.name.clone(), (path.clone(), tool.spec.bundle.digest())),
                };
                self.import_tool(tool, path.clone(), approve).await.map(Some)
            };
            match imported.await {
                Ok(imported) => report.imported.extend(imported),
                Err(error) => report.refused.push(Refused { path, reason: shown(error.to_string()) }),
            }
        }
    }

    async fn import_tool(
        &self,
        Adapted { mut spec, mut warnings }: Adapted,
        path: String,
        approve: bool,
    ) -> Result<Imported> {
        if spec.origin.agent.is_empty() {
            spec.origin.agent = "import".to_owned();
        }
        let started = toolcrib_store::now();
        let id = self.generator.file_spec(spec).await?;
        let repeated = self.library().read(|db| toolcrib_review::row(db, id))?.newest.created_at < started;
        let mut proposal = self.reviews().settled(id).await?;
        if let Some(authority) = self.authority.as_ref().filter(|_| approve && proposal.state == ProposalState::Pending)
        {
            match self.reviews().approve(authority, proposal.id, Some(&proposal.digest)).await {
                Ok(approved) => proposal = approved,
                Err(error) => warnings.push(format!("It was not approved: {error}")),
            }
        }
        warnings.extend(failure(&proposal.evidence).map(|why| format!("It failed the check of its {why}")));
        Ok(Imported { name: proposal.tool, warnings, path, proposal: proposal.id, state: proposal.state, repeated })
    }
}
