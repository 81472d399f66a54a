//! A proposal's life cycle. [`next_state`] is its whole table, and [`apply`] is the only place where a state is stored.

use toolcrib_format::ProposalState;
use toolcrib_format::ProposalState::{Approved, ChangesRequested, Checking, Failed, NeedsCode, Pending, Rejected};
use toolcrib_format::document::word;
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_store::{ProposalRow, Tx};

/// The state of a proposal that was just filed.
pub(crate) const FIRST_STATE: ProposalState = Checking;

/// The states that the queue lists unless it is asked for others.
pub const QUEUE_STATES: [ProposalState; 3] = [Checking, NeedsCode, Pending];

/// Something that happens to a proposal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A revision arrives, or its author stands by the same files.
    Revise,
    /// The checks end.
    Checked(Verdict),
    /// Someone asks for the checks again.
    Recheck,
    /// The live version moved, and the files need no merge with it.
    Rebase,
    /// The live version moved, and the files cannot be merged with it.
    Conflict,
    /// The model is asked to write its code.
    Generate,
    AcceptIdea,
    Waive,
    Approve,
    RequestChanges,
    Reject,
    /// Its author, or the file that it came of, takes it back.
    Withdraw,
    Reopen,
    /// The last decision is taken back.
    Undo,
}

/// What the checks come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    /// It is an idea, and nothing is wrong with it.
    NoCode,
}

impl Verdict {
    /// The state that a proposal with this verdict is in.
    pub fn state(self) -> ProposalState {
        match self {
            Self::Passed => Pending,
            Self::Failed => Failed,
            Self::NoCode => NeedsCode,
        }
    }
}

/// The state after `event`. None if that cannot happen in this state.
pub fn next_state(state: ProposalState, event: Event) -> Option<ProposalState> {
    match (event, state) {
        (Event::Revise, _) if state.is_open() => Some(Checking),
        (Event::Checked(verdict), Checking) => Some(verdict.state()),
        (Event::Recheck, Checking | NeedsCode | Failed | Pending) => Some(Checking),
        (Event::Rebase, Checking | Pending) => Some(Checking),
        (Event::Conflict, Checking | Pending) => Some(ChangesRequested),
        (Event::Generate, NeedsCode | Failed) => Some(state),
        (Event::AcceptIdea | Event::Undo, NeedsCode) => Some(state),
        (Event::Waive, NeedsCode | Pending | ChangesRequested) => Some(state),
        (Event::Approve, Pending) => Some(Approved),
        (Event::RequestChanges, _) if state.is_open() => Some(ChangesRequested),
        (Event::Reject | Event::Withdraw, _) if state.is_open() => Some(Rejected),
        (Event::Reopen, ChangesRequested | Rejected) => Some(Checking),
        (Event::Undo, ChangesRequested | Approved | Rejected) => Some(Checking),
        _ => None,
    }
}

/// Whether the next move is a reviewer's: it passed its checks, or is an idea that nobody has answered.
pub fn waits_for_reviewer(state: ProposalState, idea_accepted: bool) -> bool {
    state == Pending || state == NeedsCode && !idea_accepted
}

impl Event {
    /// What the proposal is once this has happened, for a refusal.
    fn participle(self) -> &'static str {
        match self {
            Self::Revise => "edited",
            Self::Checked(_) | Self::Recheck | Self::Rebase => "checked again",
            Self::Generate => "written by the model",
            Self::AcceptIdea => "accepted as an idea",
            Self::Waive => "given a waiver",
            Self::Approve => "approved",
            Self::RequestChanges | Self::Conflict => "sent back",
            Self::Reject => "rejected",
            Self::Withdraw => "withdrawn",
            Self::Reopen => "reopened",
            Self::Undo => "undone",
        }
    }
}

/// The state after `event`, or the refusal that says why it cannot happen now.
pub fn check_event(proposal: &ProposalRow, event: Event) -> Result<ProposalState> {
    if let Some(next) = next_state(proposal.state, event) {
        return Ok(next);
    }
    let (id, state, wanted) = (proposal.id, word(&proposal.state), event.participle());
    if state == wanted {
        return Err(Error::new(ErrorCode::WrongState, format!("proposal {id} is already {wanted}")));
    }
    let error = Error::new(ErrorCode::WrongState, format!("proposal {id} is {state}, so it cannot be {wanted}"));
    Err(match proposal.state {
        Failed => error.hint("Its author has to mend it and propose it again."),
        NeedsCode => error.hint("It has no code yet."),
        Rejected | ChangesRequested => error.hint("Reopen it first."),
        Checking | Pending | Approved => error,
    })
}

/// Moves a proposal on. `proposal` must have been read in this transaction.
pub(crate) fn apply(tx: &Tx, proposal: &ProposalRow, event: Event) -> Result<()> {
    let next = check_event(proposal, event)?;
    tracing::info!(proposal = %proposal.id, from = ?proposal.state, to = ?next, ?event, "moved on");
    Ok(tx.set_proposal_state(proposal.id, next)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const STATES: [(char, ProposalState); 7] = [
        ('c', Checking),
        ('n', NeedsCode),
        ('f', Failed),
        ('p', Pending),
        ('s', ChangesRequested),
        ('a', Approved),
        ('r', Rejected),
    ];

    #[test]
    fn each_event_leads_where_the_table_says() {
        // A column for each of the states above, in their order. A dot is a refusal.
        let table = [
            (Event::Revise, "ccccc.."),
            (Event::Checked(Verdict::Passed), "p......"),
            (Event::Checked(Verdict::Failed), "f......"),
            (Event::Checked(Verdict::NoCode), "n......"),
            (Event::Recheck, "cccc..."),
            (Event::Rebase, "c..c..."),
            (Event::Conflict, "s..s..."),
            (Event::Generate, ".nf...."),
            (Event::AcceptIdea, ".n....."),
            (Event::Waive, ".n.ps.."),
            (Event::Approve, "...a..."),
            (Event::RequestChanges, "sssss.."),
            (Event::Reject, "rrrrr.."),
            (Event::Withdraw, "rrrrr.."),
            (Event::Reopen, "....c.c"),
            (Event::Undo, ".n..ccc"),
        ];
        let letter = |next: Option<ProposalState>| {
            STATES.iter().find(|(_, state)| Some(*state) == next).map_or('.', |found| found.0)
        };
        for (event, wanted) in table {
            let found: String = STATES.iter().map(|(_, state)| letter(next_state(*state, event))).collect();
            assert_eq!(found, wanted, "{event:?}");
        }
    }

    #[test]
    fn only_a_passed_proposal_and_an_unanswered_idea_wait_for_a_reviewer() {
        let waiting = |accepted| {
            STATES.iter().filter(move |(_, state)| waits_for_reviewer(*state, accepted)).map(|found| found.0)
        };
        assert_eq!(waiting(false).collect::<String>(), "np");
        assert_eq!(waiting(true).collect::<String>(), "p");
    }
}
