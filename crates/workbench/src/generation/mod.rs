//! Code for a spec that has none: from a template, from the configured model, or else from the agent that asked.
//! Whatever is made takes the same checks and the same review.

mod propose;
mod templates;
mod writer;

use serde_json::{Value, json};
use toolcrib_format::document::clip;
use toolcrib_format::{GapType, Origin, Proposal, ProposalId, Skill, SkillName, Source, Spec};
use toolcrib_library::{Error, ErrorCode, Library, Result};
use toolcrib_review::{Reviews, Verdict, open_row};
use toolcrib_runner::Runner;

use crate::Gaps;
use crate::gaps::reading::Reading;
use crate::gaps::verdict::CERTAIN;

#[derive(Clone, Debug, Default)]
pub struct Creating {
    pub name: Option<String>,
    pub template: Option<String>,
    /// Even if a live tool seems to do it.
    pub force: bool,
}

/// A skill of one function as a spec again, without its code.
fn as_spec(skill: &Skill) -> Result<Value> {
    let (Some(manifest), [function]) = (&skill.manifest, skill.functions()) else {
        return Err(Error::new(ErrorCode::Refused, "code is generated only for a skill of one function"));
    };
    let mut spec = json!(function);
    let settings = json!({
        "name": if skill.name.is(&function.name) { &function.name } else { skill.name.as_str() },
        "implementation": manifest.runtime,
        "permissions": manifest.permissions,
        "limits": manifest.limits,
        "dependencies": manifest.dependencies,
        "libraries": manifest.libraries,
        "tags": manifest.tags,
        "category": manifest.category,
    });
    settings.as_object().into_iter().flatten().for_each(|(key, value)| spec[key] = value.clone());
    // The docs and the manifest are made again. The author's own files are not.
    let own = skill
        .bundle
        .paths()
        .filter(|path| !["SKILL.md", "README.md", "tool.yaml", "tool.lock", &manifest.entry].contains(path));
    spec["files"] = own
        .filter_map(|path| Some((path.to_owned(), json!(skill.bundle.text(path)?))))
        .collect::<serde_json::Map<_, _>>()
        .into();
    Ok(spec)
}

fn made(spec: Value, door: Source, origin: &Origin) -> Result<Spec> {
    Ok(Spec { origin: Origin { door, ..origin.clone() }, ..Spec::from_value(spec)? })
}

/// Turns requests and specs into proposals.
#[derive(Clone)]
pub struct Generator {
    pub(crate) reviews: Reviews,
    pub(crate) gaps: Gaps,
}

impl Generator {
    pub(crate) fn library(&self) -> &Library {
        self.reviews.library()
    }

    pub(crate) fn runner(&self) -> &Runner {
        self.reviews.runner()
    }

    /// From a request to a proposal.
    pub async fn create(&self, request: &str, how: Creating) -> Result<Proposal> {
        let report = self.gaps.look_for_gap(request, false).await?;
        if let Some(best) =
            report.close_matches.first().filter(|best| best.score > CERTAIN && !how.force && how.name.is_none())
        {
            let message = format!("{} seems to do this already ({:.0}% likely)", best.name, best.score * 100.0);
            return Err(
                Error::new(ErrorCode::Refused, message).hint("Try it; or to make another all the same, use --force.")
            );
        }
        if let Some(name) = how.name.as_deref().filter(|_| !how.force)
            && let Some(id) = self.proposed_for_another(name, request)
        {
            return Err(Error::new(
                ErrorCode::Refused,
                format!("proposal {id} for {name} is open, and this would replace it"),
            )
            .hint("Decide that one first, or choose another name."));
        }
        let is_free =
            |name: &String| self.library().live(name).is_err() && self.proposed_for_another(name, request).is_none();
        let suggested = if SkillName::parse(&request.to_lowercase()).is_ok() {
            request.to_lowercase().replace('-', "_")
        } else {
            Reading::of(request).name
        };
        let name = how.name.clone().or_else(|| {
            (1..).map(|copy| if copy == 1 { suggested.clone() } else { format!("{suggested}_{copy}") }).find(is_free)
        });
        let built_on = match report.gap_type {
            Some(GapType::Integration | GapType::Workflow) => usize::MAX,
            Some(GapType::Format) => 1,
            _ => 0,
        };
        let tools: Vec<&str> = report.close_matches.iter().take(built_on).map(|close| close.name.as_str()).collect();
        let mut description = clip(&report.intent, 1000)
            .chars()
            .enumerate()
            .flat_map(|(at, c)| if at == 0 { c.to_uppercase().collect() } else { vec![c] })
            .collect::<String>();
        description.push('.');
        let mut spec = match how.name.as_deref().and_then(|name| self.runner().enabled(name).ok()) {
            Some((_, live)) => as_spec(&live.program.skill)?,
            None => {
                json!({"name": name, "description": description, "parameters": {}, "permissions": {"tools": tools}})
            }
        };
        spec["request"] = json!(request);
        spec["rationale"] = json!(report.missing_capability.map(|missing| format!("The library lacks: {missing}")));
        spec["template"] = json!(how.template);
        self.propose(Spec::from_value(spec)?).await
    }

    /// The open proposal of this name, unless it answers this very request.
    fn proposed_for_another(&self, name: &str, request: &str) -> Option<ProposalId> {
        let open = self.library().read(|db| open_row(db, &SkillName::parse(name)?));
        open.ok().flatten().filter(|open| open.newest.origin.request.as_deref() != Some(request)).map(|open| open.id)
    }

    /// The spec with a template's code, if it has none and one fits. A template that nobody named must pass the checks to be used.
    pub(crate) async fn with_template(&self, spec: Spec) -> Result<Spec> {
        let is_named = spec.template.is_some() || spec.expression.is_some();
        // A live tool's description says what it does already, and not what its next version should.
        let is_new = self.library().live(spec.name.as_str()).is_err();
        let idea = Skill::read(spec.name.clone(), spec.bundle.clone())
            .ok()
            .filter(|skill| skill.needs_code() && (is_named || spec.origin.door == Source::Spec && is_new));
        let Some(skill) = idea.filter(|_| is_named || !self.may_use_model()) else { return Ok(spec) };
        let mut written = as_spec(&skill)?;
        match templates::fill(&mut written, &spec) {
            Err(error) if is_named => Err(error),
            Err(_) | Ok(false) => Ok(spec),
            Ok(true) => {
                let filled = Spec { base_version: spec.base_version, ..made(written, Source::Template, &spec.origin)? };
                let works =
                    is_named || self.reviews.check(filled.clone(), false, None).await?.verdict == Verdict::Passed;
                Ok(if works { filled } else { spec })
            }
        }
    }

    /// The model costs money, so an agent's idea waits until a person has it written.
    pub(crate) fn may_use_model(&self) -> bool {
        self.library().is_trusted() && self.library().model().is_configured()
    }
}
