//! The queue, and one proposal.

use toolcrib_format::document::word;
use toolcrib_format::{Proposal, ProposalState, ProposalSummary, Runtime, UPSTREAM_FILE};
use toolcrib_review::{FileDiff, FileStatus, Review};

use super::{diff, evidence, section, table};

pub fn queue(proposals: &[ProposalSummary]) -> String {
    let row = |proposal: &ProposalSummary| {
        let line = &proposal.headline;
        let notes: Vec<&str> = proposal.flags.iter().map(|flag| flag.text.as_str()).collect();
        [
            proposal.id.to_string(),
            proposal.tool.clone(),
            word(&proposal.state),
            word(&line.priority),
            line.agent.clone(),
            notes.join(", "),
        ]
    };
    table(["ID", "TOOL", "STATE", "PRIORITY", "FROM", "LOOK AT"], proposals.iter().map(row), "Nothing is waiting.")
}

pub fn heading(proposal: &Proposal) -> String {
    let version = proposal.version.map(|version| format!(" {version}")).unwrap_or_default();
    let stale = if proposal.stale { ", and stale" } else { "" };
    format!(
        "Proposal {}, {}{version}, is {}{stale}.",
        proposal.id,
        proposal.tool,
        word(&proposal.state)
            .replace("needs_code", "waiting for code")
            .replace("changes_requested", "back with its author")
    )
}

/// `permissions` are those that it would have.
fn body(proposal: &Proposal, permissions: &toolcrib_format::Permissions) -> String {
    let origin = &proposal.origin;
    let facts = [
        Some(format!("does       {}", proposal.description)),
        Some(format!(
            "from       {}, revision {}, digest {}",
            origin.agent,
            proposal.revision,
            proposal.digest.short()
        )),
        origin.rationale.as_ref().map(|why| format!("because    {why}")),
        origin.request.as_ref().map(|words| format!("asked for  {words}")),
        Some(format!("may touch  {}", super::permissions(permissions))),
    ];
    let feedback = proposal.feedback.iter().map(|said| {
        let comments: String = said
            .comments
            .iter()
            .map(|comment| format!("\n{}:{}: {}", comment.file, comment.line, comment.text))
            .collect();
        format!("{}, {}: {}{comments}", said.author, word(&said.kind).replace('_', " "), said.message)
    });
    section(&heading(proposal), facts.into_iter().flatten()).trim_start().to_owned()
        + &evidence::all(&proposal.evidence)
        + &missing_secrets(proposal)
        + &section("Feedback", feedback)
        + &section("It still needs", proposal.scaffold.iter().flat_map(|scaffold| scaffold.missing.clone()))
        + &section(
            "A start for its code",
            proposal.scaffold.iter().flat_map(|scaffold| scaffold.code.lines().map(str::to_owned)),
        )
}

pub fn missing_secrets(proposal: &Proposal) -> String {
    let lines = proposal.missing_secrets.iter().map(|name| format!("{name}: set it with `toolcrib secret set {name}`"));
    section("Secrets that it needs, and that are not set", lines)
}

fn next(proposal: &Proposal) -> String {
    match proposal.state {
        ProposalState::Pending => {
            format!("\nTo make it live: toolcrib approve {} --digest {}", proposal.id, proposal.digest.short())
        }
        _ => format!("\n{}", proposal.next_step),
    }
}

pub fn full(proposal: &Proposal) -> String {
    body(proposal, &proposal.permissions) + &next(proposal)
}

pub fn review(review: &Review, with_code: bool) -> String {
    // No check runs on another server's tools, so what it now says of them is all the evidence.
    let is_repinned = |file: &&FileDiff| {
        review.runtime == Some(Runtime::Upstream) && file.path == UPSTREAM_FILE && file.status == FileStatus::Modified
    };
    [
        body(&review.proposal, &review.effective_permissions),
        section("Take care", review.cautions.clone()),
        section("Similar live tools", review.similar.iter().map(|tool| format!("{}: {}", tool.name, tool.description))),
        section("Tools that depend on it", review.dependents.clone()),
        if with_code {
            format!("\n{}", diff::unified(&review.files))
        } else if let Some(pins) = review.files.iter().find(is_repinned) {
            format!("\n{}", diff::unified(std::slice::from_ref(pins)))
        } else {
            format!("\nTo read the code: toolcrib review {} --code", review.proposal.id)
        },
        next(&review.proposal),
    ]
    .concat()
}
