//! Turns a recorded call into an example, with fixtures of what it read and assertions of what it did.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use toolcrib_format::effect::assertion;
use toolcrib_format::{
    Digest, Effect, Example, FileFixture, Fixtures, Origin, Proposal, RecordedFile, Recording, RunId, RunKind, Source,
    document,
};
use toolcrib_library::{Authority, Error, ErrorCode, Result};
use toolcrib_runner::RunOptions;
use toolcrib_sandbox::Control;
use ts_rs::TS;

use super::revise::edit_manifest;
use crate::checking::authored::disagreement;
use crate::{Reviews, Submission};

/// All that would enter the skill, where agents and teammates can read it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ExamplePreview {
    pub tool: String,
    pub function: String,
    pub example: Example,
    /// The example as `tool.yaml` would hold it.
    pub yaml: String,
    /// Of that text. Keeping the example takes it.
    pub digest: Digest,
    /// Why the example fails as it is, if it does.
    pub problem: Option<String>,
}

/// Only the headers that tools commonly act on, since the rest tell of the user's account.
const KEPT_HEADERS: [&str; 4] = ["content-type", "location", "link", "retry-after"];

fn fixtures_of(recording: Recording) -> Fixtures {
    let mut fixtures = Fixtures { http: recording.http, ..Fixtures::default() };
    for fixture in &mut fixtures.http {
        fixture.headers.retain(|name, _| KEPT_HEADERS.contains(&name.as_str()));
    }
    for (path, file) in recording.files {
        if let RecordedFile::File { content, .. } = file {
            fixtures.files.insert(path, content.unwrap_or(FileFixture::Text(String::new())));
        }
    }
    let from_model = recording.answers.iter().find(|known| known.request.get("model").is_some());
    fixtures.model = from_model.and_then(|known| known.answer.as_str()).map(str::to_owned);
    fixtures
}

impl Reviews {
    /// The example that this call would become. The live version is run on it, on fixtures, to see what holds again.
    pub async fn preview_example(&self, _: &Authority, id: RunId) -> Result<ExamplePreview> {
        let (run, recording) = self.library().read(|db| Ok((db.run(id)?, db.recording(id)?.unwrap_or_default())))?;
        let run = run.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no run {}", id.0)))?;
        let (RunKind::Call, Some(function), Some(args), Some(result)) =
            (run.summary.kind, run.summary.function, run.args, run.result)
        else {
            return Err(Error::new(
                ErrorCode::Refused,
                "only a call whose arguments and result were kept can be an example",
            ));
        };
        let (name, tool) = self.library().live(&run.summary.tool)?;
        let loaded = self.runner.load(&name, &tool.digest)?;
        let error = result.code().map(str::to_owned);
        let args = recording.args.clone().unwrap_or(args);
        let mut example = Example {
            args,
            result: error.is_none().then_some(result.result),
            error,
            fixtures: fixtures_of(recording),
            ..Example::default()
        };

        let options = RunOptions::on_fixtures(&loaded, Arc::new(example.fixtures.clone()), Control::default());
        let repeat = self.runner.execute(&loaded, &function, example.args.clone(), options).await;
        let changing = |effects: &[Effect]| {
            effects.iter().filter(|effect| effect.changes_something()).cloned().collect::<Vec<_>>()
        };
        let (done, done_again) = (changing(&run.effects.unwrap_or_default()), changing(&repeat.effects));
        if !done.is_empty() {
            let partner = |at: usize| done_again.get(at).filter(|_| done.len() == done_again.len());
            example.effects =
                Some(done.iter().enumerate().filter_map(|(at, effect)| assertion(effect, partner(at))).collect());
        }
        let yaml = document::to_yaml(&json!(example));
        let problem = disagreement(&example, &repeat);
        Ok(ExamplePreview {
            tool: run.summary.tool,
            function,
            digest: Digest::of(yaml.as_bytes()),
            yaml,
            problem,
            example,
        })
    }

    /// Proposes a version that has this call as an example. `seen` is the digest of the preview that the person read.
    pub async fn keep_example(&self, authority: &Authority, run: RunId, seen: &Digest) -> Result<Proposal> {
        let ExamplePreview { tool, function, example, digest, .. } = self.preview_example(authority, run).await?;
        if seen.as_str().len() < digest.short().len() || !digest.as_str().starts_with(seen.as_str()) {
            return Err(Error::new(ErrorCode::DigestMismatch, "that digest is not the one of this example")
                .hint("Look at the example again."));
        }
        let (name, tool) = self.library().live(&tool)?;
        if let Some(open) = self.library().read(|db| Ok(db.open_proposal(&name)?))? {
            return Err(Error::new(ErrorCode::WrongState, format!("{name} has an open proposal, {open}"))
                .hint("Decide that one first."));
        }
        let example = json!(example);
        let bundle = edit_manifest(&self.runner.load(&name, &tool.digest)?.program.skill, |manifest| {
            let own = match &mut manifest["functions"] {
                Value::Array(functions) => functions.iter_mut().find(|own| own["name"] == function.as_str())?,
                functions => functions.get_mut(&function)?,
            };
            own.as_object_mut()?
                .entry("examples")
                .or_insert(json!([]))
                .as_array_mut()
                .map(|examples| examples.push(example))
        })?;
        let origin = Origin {
            door: Source::Reviewer,
            rationale: Some("Keeps a recorded call as an example.".to_owned()),
            ..Origin::default()
        };
        self.settled(self.file(Submission { name, bundle, origin, base: None })?).await
    }
}
