//! Proposing, and deciding.

use serde_json::json;
use toolcrib_format::{Ask, Digest, Permissions, Proposal, ProposalId, ProposalState, document};
use toolcrib_library::Result;
use toolcrib_review::{RealTrial, Review};
use toolcrib_workbench::{RiskyStep, Workbench};

use crate::arguments::{Decision, ReviewCommand, TrialGrants};
use crate::output::{Output, Report};
use crate::{input, render};

fn decided(workbench: &Workbench, proposal: Proposal) -> Report {
    let next = match proposal.state {
        ProposalState::Approved if workbench.library().is_disabled(&proposal.tool) => {
            format!("\nIt is disabled. To give it to agents: toolcrib enable {}", proposal.tool)
        }
        ProposalState::Approved => {
            format!("\nAgents have it now. To see how it is called: toolcrib show {}", proposal.tool)
        }
        _ => String::new(),
    };
    let mut text = render::proposal::heading(&proposal) + &next;
    if proposal.state == ProposalState::Approved && !proposal.missing_secrets.is_empty() {
        text += &format!("\n{}", render::proposal::missing_secrets(&proposal));
    }
    Report::new(&proposal, text)
}

/// The review that is about to be printed, which counts as seen.
fn show(workbench: &Workbench, id: ProposalId) -> Result<Review> {
    let review = workbench.reviews().review(id, None)?;
    workbench.reviews().mark_seen(id, review.proposal.revision)?;
    Ok(review)
}

/// It ends with the command that approves it, so it shows all that `review` does.
pub fn proposed(workbench: &Workbench, proposal: &Proposal) -> Result<Report> {
    let text = render::proposal::review(&show(workbench, proposal.id)?, false);
    Ok(Report::new(proposal, text).failed_if(matches!(proposal.state, ProposalState::Failed | ProposalState::Rejected)))
}

/// Those that it asks for, with only the folders and hosts that are named, if any is.
fn trial_permissions(workbench: &Workbench, asked: Permissions, only: TrialGrants) -> Result<Permissions> {
    let places = workbench.library().places();
    let folders =
        |paths: &[String]| -> Vec<String> { paths.iter().map(|path| places.contract(&places.expand(path))).collect() };
    let named = json!({
        "read": folders(&only.read),
        "write": folders(&only.write),
        "create": folders(&only.create),
        "net": only.net,
    });
    let named: Permissions = document::typed(named)?;
    if named.is_empty() {
        return Ok(asked);
    }
    Ok(Permissions {
        read: named.read,
        write: named.write,
        create: named.create,
        net: named.net,
        tcp: Vec::new(),
        ..asked
    })
}

pub async fn run(workbench: &Workbench, command: ReviewCommand, output: Output) -> Result<Report> {
    use ProposalState::*;
    Ok(match command {
        ReviewCommand::Propose { source } => {
            proposed(workbench, &workbench.generator().propose(input::spec(&source)?).await?)?
        }
        ReviewCommand::Proposals { state } => {
            workbench.catch_up().await?;
            let all = vec![Checking, NeedsCode, Failed, Pending, ChangesRequested, Approved, Rejected];
            let states = if state.is_empty() {
                toolcrib_review::QUEUE_STATES.to_vec()
            } else {
                state.into_iter().collect::<Option<_>>().unwrap_or(all)
            };
            let queue = workbench.reviews().proposals(&states)?;
            Report::new(&queue, render::proposal::queue(&queue))
        }
        ReviewCommand::Review { id, code } => {
            workbench.catch_up().await?;
            workbench.reviews().finish_mutation(ProposalId(id), true).await?;
            let review = show(workbench, ProposalId(id))?;
            Report::new(render::without_markup(json!(review)), render::proposal::review(&review, code))
        }
        ReviewCommand::Approve { id, digest, ask, calls } => {
            let (seen, ask) =
                (digest.as_deref().map(Digest::written), ask.then(|| calls.map_or(Ask::Always, Ask::Calls)));
            let approved =
                workbench.reviews().approve_and_ask(workbench.authority()?, ProposalId(id), seen.as_ref(), ask).await?;
            let asking = ask.map(|ask| format!("\nIt {}.", render::control::asking(ask)));
            let report = decided(workbench, approved);
            Report { text: report.text + &asking.unwrap_or_default(), ..report }
        }
        ReviewCommand::Reject(Decision { id, message }) => {
            decided(workbench, workbench.reviews().reject(workbench.authority()?, ProposalId(id), &message)?)
        }
        ReviewCommand::RequestChanges(Decision { id, message }) => decided(
            workbench,
            workbench.reviews().request_changes(workbench.authority()?, ProposalId(id), &message, Vec::new())?,
        ),
        ReviewCommand::Accept { id, message } => {
            decided(workbench, workbench.reviews().accept_idea(workbench.authority()?, ProposalId(id), &message)?)
        }
        ReviewCommand::Generate { id } => proposed(workbench, &workbench.generator().generate(ProposalId(id)).await?)?,
        ReviewCommand::Reopen { id } => {
            decided(workbench, workbench.reviews().reopen(workbench.authority()?, ProposalId(id)).await?)
        }
        ReviewCommand::Undo { id } => {
            input::confirm(workbench, RiskyStep::Undo { id: ProposalId(id) }, output)?;
            decided(workbench, workbench.reviews().undo(workbench.authority()?, ProposalId(id)).await?)
        }
        ReviewCommand::Waive { decision, rule } => decided(
            workbench,
            workbench.reviews().waive(
                workbench.authority()?,
                ProposalId(decision.id),
                &rule,
                None,
                &decision.message,
            )?,
        ),
        ReviewCommand::Try { id, args, function, real, no_ask, only } => {
            let proposal = workbench.reviews().proposal(ProposalId(id))?;
            let trial = real.then(|| {
                Ok::<_, toolcrib_library::Error>(RealTrial {
                    authority: workbench.authority()?,
                    permissions: trial_permissions(workbench, proposal.permissions, only)?,
                    asks: !no_ask,
                    control: input::stopped_by_ctrl_c(),
                    listener: Some(super::control::attending(workbench, output)),
                })
            });
            let (args, reviews) = (input::arguments(&args)?, workbench.reviews());
            render::tool::result(
                &reviews
                    .try_proposal(ProposalId(id), &proposal.digest, &function, args, trial.transpose()?)
                    .await?
                    .result,
            )
        }
    })
}
