//! Runs the checks on what differs between two trees, in a library that is thrown away. All of it runs on fixtures.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use toolcrib_format::{Bundle, CheckName, Digest, Origin, ProposalState, SkillName, Source};
use toolcrib_library::{Error, ErrorCode, Options, Result};
use toolcrib_review::{Assessment, Checked, Submission, Verdict};

use super::skills::{SkillTree, TreeSkill};
use super::{CheckedSkill, Concern, SkillChange, TreeReport};
use crate::Workbench;
use crate::team::archive::pins;

struct Scratch {
    workbench: Workbench,
    _home: tempfile::TempDir,
}

impl Scratch {
    fn open(project: Option<PathBuf>) -> Result<Self> {
        let home = tempfile::tempdir()?;
        let workbench = Workbench::open(Options { home: Some(home.path().to_owned()), project, ..Options::default() })?;
        workbench.library().set_setting(workbench.authority()?, "search_model", "none".into())?;
        Ok(Self { workbench, _home: home })
    }

    /// Stores a version, and makes it live if it passes, for other skills to import and call. Answers with its digest once locked.
    async fn install(&self, name: &SkillName, bundle: &Bundle) -> Result<Digest> {
        let reviews = self.workbench.reviews();
        let origin = Origin { door: Source::Import, ..Origin::default() };
        let id = reviews.file(Submission { name: name.clone(), bundle: bundle.clone(), origin, base: None })?;
        let proposal = reviews.settled(id).await?;
        if proposal.state == ProposalState::Pending {
            reviews.approve(self.workbench.authority()?, id, Some(&proposal.digest)).await?;
        }
        Ok(proposal.digest)
    }

    /// Installs the library versions that the named skills of `tree` are pinned to.
    async fn install_pins(&self, tree: &SkillTree, names: &BTreeSet<String>) -> Result<()> {
        let bundles = tree.skills.iter().filter(|skill| names.contains(&skill.name)).filter_map(TreeSkill::bundle);
        let pinned: Vec<_> =
            bundles.flat_map(|bundle| pins(bundle, |name, digest| tree.version(name, digest))).collect();
        for (name, bundle) in pinned {
            let known = self.workbench.library().read(|db| Ok(db.versions(&name)?))?;
            if known.iter().all(|version| version.digest != bundle.digest()) {
                // If it cannot be read, the skill that is pinned to it fails, and names it.
                unless_internal(self.install(&name, &bundle).await)?.ok();
            }
        }
        Ok(())
    }
}

/// Passes on a fault of the machine's, and keeps one of the skill's as a value.
fn unless_internal<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.code != ErrorCode::InvalidInput => Err(error),
        result => Ok(result),
    }
}

fn without_evidence(skill: &TreeSkill, change: SkillChange) -> CheckedSkill {
    CheckedSkill {
        name: skill.name.clone(),
        path: skill.path.clone(),
        change,
        failed: false,
        concerns: if change == SkillChange::Removed { vec![Concern::Behaviour] } else { Vec::new() },
        not_compared: None,
        permissions: Default::default(),
        flags: Vec::new(),
        cautions: Vec::new(),
        evidence: Default::default(),
        passed: None,
    }
}

/// `baseline` is its earlier version, or why that cannot be run.
fn checked(
    skill: &TreeSkill,
    change: SkillChange,
    baseline: Option<&Result<Digest>>,
    assessment: Result<Assessment>,
) -> CheckedSkill {
    let Assessment { bundle, verdict, evidence, permissions, flags, cautions } = match assessment {
        Ok(assessment) => assessment,
        Err(error) => {
            let evidence = Checked::failed(skill.name.clone(), CheckName::Structure, &error.to_string()).evidence;
            return CheckedSkill { failed: true, evidence, ..without_evidence(skill, change) };
        }
    };
    let not_compared = match baseline {
        Some(Err(error)) => Some(format!("its earlier version cannot be read: {error}")),
        Some(Ok(_)) if evidence.not_run => Some("its code cannot be run on this machine".to_owned()),
        _ => None,
    };
    let mut concerns = Concern::of(&evidence);
    if not_compared.is_some() {
        concerns.retain(|concern| !matches!(concern, Concern::Behaviour | Concern::Effects));
        concerns.extend([Concern::Behaviour, Concern::Effects]);
    }
    CheckedSkill {
        failed: evidence.failed(),
        passed: (verdict == Verdict::Passed).then_some(bundle),
        concerns,
        not_compared,
        permissions,
        flags,
        cautions,
        evidence,
        ..without_evidence(skill, change)
    }
}

pub(crate) async fn compare(before: &SkillTree, after: &SkillTree, project: Option<PathBuf>) -> Result<TreeReport> {
    let earlier = |skill: &TreeSkill| before.get(&skill.name);
    let is_edited =
        |skill: &TreeSkill| skill.spec.is_err() || earlier(skill).and_then(TreeSkill::bundle) != skill.bundle();
    let removed: Vec<&TreeSkill> = before.skills.iter().filter(|skill| after.get(&skill.name).is_none()).collect();
    let edited = after.skills.iter().filter(|skill| is_edited(skill)).chain(removed.iter().copied());
    let to_check = after.with_dependents(edited.map(|skill| skill.name.clone()).collect());
    let needed_after = after.needed_by(&to_check);
    let mut involved: BTreeSet<String> = to_check.union(&needed_after).cloned().collect();
    involved.extend(before.needed_by(&involved));

    let scratch = Scratch::open(project)?;
    scratch.install_pins(before, &involved).await?;
    scratch.install_pins(after, &involved).await?;
    let mut baselines = HashMap::new();
    for skill in before.skills.iter().filter(|skill| involved.contains(&skill.name)) {
        let digest = match &skill.spec {
            Ok(spec) => unless_internal(scratch.install(&spec.name, &spec.bundle).await)?,
            Err(error) => Err(error.clone()),
        };
        baselines.entry(skill.name.as_str()).or_insert(digest);
    }

    let mut report = TreeReport::default();
    for skill in &after.skills {
        if !to_check.contains(&skill.name) {
            report.unchanged.push(skill.name.clone());
            continue;
        }
        let baseline = baselines.get(skill.name.as_str());
        let base_digest = baseline.and_then(|digest| digest.as_ref().ok());
        let assessment = match (&skill.spec, removed.iter().find(|gone| skill.needs.contains(&gone.name))) {
            (Err(error), _) => Err(error.clone()),
            (_, Some(gone)) => {
                Err(Error::new(ErrorCode::InvalidInput, format!("it uses {}, which is removed", gone.name)))
            }
            (Ok(spec), None) => unless_internal(scratch.workbench.reviews().assess(spec.clone(), base_digest).await)?,
        };
        let change = match earlier(skill) {
            None => SkillChange::New,
            Some(_) if is_edited(skill) => SkillChange::Changed,
            Some(_) => SkillChange::Affected,
        };
        let checked = checked(skill, change, baseline, assessment);
        if let (Ok(spec), Some(bundle)) = (&skill.spec, &checked.passed) {
            // With its lock it is the version that it was, and that still passes.
            if base_digest == Some(&bundle.digest()) {
                report.unchanged.push(skill.name.clone());
                continue;
            }
            if needed_after.contains(&skill.name) {
                scratch.install(&spec.name, bundle).await?;
            }
        }
        report.skills.push(checked);
    }
    report.skills.extend(removed.into_iter().map(|skill| without_evidence(skill, SkillChange::Removed)));
    Ok(report)
}
