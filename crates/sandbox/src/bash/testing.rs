//! A bash tool's tests: each function named `test_*`, in a shell of its own under `set -e`, started in the skill's folder.

use std::sync::Arc;
use std::time::Instant;

use serde_json::json;
use toolcrib_format::{CallError, RunEvent, TestKind, TestReport, TestStatus};

use super::shell;
use crate::host::Host;
use crate::protocol::Reply;
use crate::self_reported;

/// Each test function's name and line.
fn test_functions(source: &str) -> Vec<(&str, u32)> {
    let mut found = Vec::new();
    for (line, number) in source.lines().zip(1..) {
        let declared = line.trim_start().strip_prefix("function ");
        let text = declared.unwrap_or(line).trim_start();
        let (name, rest) =
            text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()));
        if name.starts_with("test_") && (declared.is_some() || rest.trim_start().starts_with("()")) {
            found.push((name, number));
        }
    }
    found
}

pub(super) async fn run(host: &Arc<Host>, fail_fast: bool) -> Result<Reply, CallError> {
    let skill = &host.job.program.skill;
    let (mut reports, mut reply) = (Vec::new(), Reply::from(Ok(json!([]))));
    'files: for file in skill.test_files() {
        let source = skill.bundle.text(&file).unwrap_or_default();
        let functions = test_functions(source);
        // A file with no test function is run for its failure alone: ending well shows nothing.
        for (name, line) in functions.iter().copied().chain(functions.is_empty().then_some((":", 1))) {
            let mut script = shell::script(host, &file, &format!("set -e; {source}\n{name}\n"));
            script.cwd = "/tool".to_owned();
            let started = Instant::now();
            let ended = shell::execute(host, script, &[]).await?;
            host.journal.output(&[&ended.stdout[..], &ended.stderr].concat())?;
            let detail = (ended.code != 0).then(|| ended.failure(host).message);
            for (file, lines) in ended.coverage {
                reply.coverage.entry(file).or_default().hit.extend(lines.hit);
            }
            if functions.is_empty() && detail.is_none() {
                continue;
            }
            let status = if detail.is_some() { TestStatus::Failed } else { TestStatus::Passed };
            let name = if functions.is_empty() { file.clone() } else { name.to_owned() };
            let seconds = started.elapsed().as_secs_f64();
            let test = TestReport {
                name,
                kind: TestKind::SelfReported,
                status,
                detail,
                file: Some(file.clone()),
                line: Some(line),
                seconds,
            };
            host.job.services.event(RunEvent::Test { test: self_reported(test.clone()) });
            reports.push(test);
            if fail_fast && status == TestStatus::Failed {
                break 'files;
            }
        }
    }
    Ok(Reply { answer: Ok(json!(reports)), ..reply })
}
