//! The tour: each step is the real thing, in a library that is thrown away.

use serde_json::json;
use toolcrib_format::{ProposalState, Version};
use toolcrib_library::{Error, ErrorCode, Options, Result};
use toolcrib_workbench::Workbench;

use crate::output::{Output, Report};
use crate::render;

pub async fn fill(workbench: &Workbench) -> Result<Report> {
    workbench.file_demo_queue().await?;
    let queue = workbench.reviews().proposals(&[])?;
    Ok(Report::new(&queue, render::proposal::queue(&queue)))
}

pub async fn tour(output: Output) -> Result<Report> {
    let home = tempfile::tempdir()?;
    let workbench = Workbench::open(Options { home: Some(home.path().to_owned()), ..Options::default() })?;
    tokio::spawn(super::explain_waits(workbench.clone()));
    let mut steps = Vec::new();
    let mut step = |title: &str, report: Report| {
        output
            .show(&Report { text: format!("\n{}. {title}\n\n{}", steps.len() + 1, report.text), ..Report::default() });
        steps.push(json!({"step": title, "outcome": report.json}));
    };

    let filed = workbench.file_demo_queue().await?;
    let queue = workbench.reviews().proposals(&[])?;
    step(
        "Agents propose six tools. Each is checked and tested in the sandbox.",
        Report::new(&queue, render::proposal::queue(&queue)),
    );
    let [clean, _, changed, .., deletes_more] = &filed[..] else {
        return Err(Error::new(ErrorCode::NotFound, "the samples are missing"));
    };
    step("This one asks for nothing, and its evidence is clean.", Report::new(clean, render::proposal::full(clean)));

    let approved = workbench.reviews().approve(workbench.authority()?, clean.id, Some(&clean.digest)).await?;
    let args = json!({"text": "Hello, Toolcrib!"});
    let call =
        async || workbench.runner().call_as_person(&clean.tool, args.clone(), toolcrib_runner::Mode::Real).await.result;
    let answer = |result: toolcrib_format::CallResult| {
        let text = format!(
            "{} {args} → {} (version {})",
            clean.tool,
            result.result,
            result.tool_version.unwrap_or(Version::FIRST)
        );
        result
            .error
            .clone()
            .map_or(Ok(Report::new(&result, text)), |error| Err(Error::new(ErrorCode::Refused, error.to_string())))
    };
    step(
        &format!("You approve it, and it is live in every connected agent: {}", render::proposal::heading(&approved)),
        answer(call().await)?,
    );

    step(
        "This new version passes its own examples. Run beside the live one, it gives other answers.",
        Report::new(&changed.evidence.changes, render::evidence::changes(&changed.evidence.changes).trim_start()),
    );
    let returned = workbench.reviews().request_changes(
        workbench.authority()?,
        changed.id,
        "It changes answers that callers rely on.",
        Vec::new(),
    )?;
    step("You send it back to its author.", Report::new(&returned, render::proposal::heading(&returned)));

    step(
        "This one gives the same answers as the live version, and its examples pass. But it does something else.",
        Report::new(
            &deletes_more.evidence.changes,
            render::evidence::changes(&deletes_more.evidence.changes).trim_start(),
        ),
    );

    let source = std::path::Path::new(&workbench.tools().tool(&clean.tool, None)?.folder).join("implementation.py");
    std::fs::write(&source, std::fs::read_to_string(&source)? + "\n# Edited by hand.\n")?;
    workbench.catch_up().await?;
    step(
        "Someone edits the tool's folder. That is a proposal too, and the approved bytes keep running.",
        answer(call().await)?,
    );
    for edit in workbench.reviews().proposals(&[ProposalState::Pending])?.iter().filter(|open| open.tool == clean.tool)
    {
        workbench.reviews().approve(workbench.authority()?, edit.id, Some(&edit.digest)).await?;
    }
    step("You approve the edit.", answer(call().await)?);
    workbench.reviews().rollback(workbench.authority()?, &clean.tool, Version::FIRST).await?;
    step("You roll it back.", answer(call().await)?);

    let verdict = workbench.library().verify_audit()?;
    step(
        "All of that is in the audit.",
        Report::new(
            &verdict,
            format!(
                "{} entries; the hash chain is {}.",
                verdict.entries,
                if verdict.ok { "unbroken" } else { "broken" }
            ),
        ),
    );
    Ok(Report::new(
        json!({"steps": steps}),
        "\nNext: toolcrib pack install starter, then toolcrib connect claude-code (or cursor).",
    )
    .failed_if(!verdict.ok))
}
