//! `check`: of one skill against the library, or of a tree against a git revision.

use std::path::{Path, PathBuf};

use serde_json::json;
use toolcrib_checks::sarif;
use toolcrib_format::MANIFEST;
use toolcrib_library::{Error, ErrorCode, Result, skill_file};
use toolcrib_review::Checked;
use toolcrib_workbench::{Concern, Workbench, check_tree};

use crate::arguments::Checking;
use crate::output::Report;
use crate::{input, render};

/// Markdown is for posting, so it is never made from a library, whose recorded calls would be in it.
pub fn needs_no_library(Checking { source, base, markdown, .. }: &Checking) -> bool {
    let is_tree = source.is_dir() && skill_file(source).is_none() && !source.join(MANIFEST).exists();
    is_tree || base.is_some() || markdown.is_some()
}

pub async fn in_library(
    workbench: &Workbench,
    Checking { source, fail_on, sarif: file, .. }: Checking,
) -> Result<Report> {
    let checked = async { workbench.reviews().check(input::spec(&source)?, false, None).await }.await;
    let Ok(Checked { evidence, .. }) = &checked else { return report(checked) };
    let concerns: Vec<Concern> = Concern::of(evidence).into_iter().filter(|found| fail_on.contains(found)).collect();
    let folder = if source.is_dir() { render::tree::folder(&source) } else { String::new() };
    let log = sarif(&evidence.findings.iter().map(|found| (folder.clone(), found.clone())).collect::<Vec<_>>());
    let mut report = report(checked)?;
    report.failed |= !concerns.is_empty();
    report.remarks = render::tree::failing_on(&concerns);
    deliver(report, file.as_deref(), Report::new(&log, format!("{log:#}")))
}

pub async fn tree(checking: Checking, project: Option<PathBuf>) -> Result<Report> {
    let Checking { source, base, fail_on, markdown, sarif: sarif_file } = checking;
    if markdown.as_deref() == Some(Path::new("-")) && markdown == sarif_file {
        return Err(Error::new(ErrorCode::InvalidInput, "--markdown and --sarif cannot both go to standard output"));
    }
    let tree = check_tree(&source, base.as_deref(), project).await?;
    let found: Vec<Concern> =
        fail_on.iter().copied().filter(|kind| tree.skills.iter().any(|skill| skill.concerns.contains(kind))).collect();
    let mut report = Report::new(&tree, render::tree::text(&tree)).failed_if(tree.fails(&fail_on));
    report.remarks = render::tree::failing_on(&found);
    let (page, log) = (render::markdown::tree(&tree, &found), sarif(&render::tree::findings(&tree, &source)));
    let report = deliver(report, markdown.as_deref(), Report::new(&page, page.clone()))?;
    deliver(report, sarif_file.as_deref(), Report::new(&log, format!("{log:#}")))
}

/// Writes `document` to `file`. For `-`, it takes the place of what `report` would print.
fn deliver(report: Report, file: Option<&Path>, document: Report) -> Result<Report> {
    match file {
        Some(file) if file == Path::new("-") => {
            return Ok(Report { json: document.json, text: document.text, ..report });
        }
        Some(file) => std::fs::write(file, format!("{}\n", document.text.trim_end())).map_err(Error::at(file))?,
        None => {}
    }
    Ok(report)
}

/// What cannot be read at all has failed the check of its structure.
pub fn report(checked: Result<Checked>) -> Result<Report> {
    let checked = match checked {
        Err(error) if error.code == ErrorCode::InvalidInput => {
            let json = json!({
                "checks": [{"name": "structure", "status": "failed", "detail": error.message}],
                "findings": [],
                "error": error,
            });
            return Ok(Report { json: Some(json), ..error.into() });
        }
        checked => checked?,
    };
    let mut json = json!(checked.evidence);
    (json["tool"], json["state"]) = (json!(checked.tool), json!(checked.verdict.state()));
    let verdict = if checked.evidence.failed() { "failed" } else { "passed" };
    let text = format!(
        "{} {verdict} in {}\n{}",
        checked.tool,
        render::duration(checked.evidence.seconds),
        render::evidence::all(&checked.evidence)
    );
    Ok(Report::new(json, text).failed_if(checked.evidence.failed()))
}
