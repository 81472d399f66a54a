//! Filing, merging and masking.

use serde_json::json;
use toolcrib_format::ProposalState::{Failed, NeedsCode, Pending, Rejected};
use toolcrib_format::RunId;
use toolcrib_library::ErrorCode;

use crate::harness::{TestLibrary, shout, with};

#[tokio::test(flavor = "multi_thread")]
async fn a_tool_has_one_open_proposal_and_the_same_files_add_no_revision() {
    let library = TestLibrary::new();
    let first = library.propose(shout("text.lower()")).await;
    assert_eq!(first.state, Failed);
    let second = library.propose(shout("text.upper()")).await;
    assert_eq!((second.id, second.revision, second.state), (first.id, 2, Pending));
    assert_eq!(library.propose(shout("text.upper()")).await.revision, 2);
    assert_eq!(library.call("hi").await, "UNKNOWN_TOOL");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_idea_waits_for_a_reviewer_until_it_is_accepted() {
    let library = TestLibrary::new();
    let mut idea = shout("");
    idea.as_object_mut().unwrap().remove("code");
    let idea = library.propose(idea).await;
    let waits = || library.reviews().proposals(&[]).unwrap()[0].waits_for_reviewer;
    assert!(idea.state == NeedsCode && waits());
    library.reviews().accept_idea(library.person(), idea.id, "").unwrap();
    assert!(!waits());
}

#[tokio::test(flavor = "multi_thread")]
async fn rejected_files_stay_out_of_the_queue() {
    let library = TestLibrary::new();
    let proposal = library.propose(shout("text.upper()")).await;
    library.reviews().reject(library.person(), proposal.id, "Not needed.").unwrap();
    let again = library.propose(shout("text.upper()")).await;
    assert_eq!((again.id, again.state, again.feedback[0].message.as_str()), (proposal.id, Rejected, "Not needed."));
}

#[tokio::test(flavor = "multi_thread")]
async fn one_agent_does_not_replace_anothers_proposal() {
    let library = TestLibrary::new();
    library.agent("first").propose(shout("text.upper()")).await.unwrap();
    let refusal = library.agent("second").propose(shout("str.upper(text)")).await.unwrap_err();
    assert_eq!(refusal.code, ErrorCode::WrongState);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_open_proposal_is_merged_with_a_rollback_or_sent_back() {
    for (code, wanted) in
        [("str.upper(text)", Pending), ("text.strip().upper()", toolcrib_format::ProposalState::ChangesRequested)]
    {
        let library = TestLibrary::new();
        let first = library.install(shout("text.upper()")).await;
        library.install(shout("str.upper(text)")).await;
        let open = library.propose(with(shout(code), "tags", json!(["loud"]))).await;
        library.reviews().rollback(library.person(), "shout", first.version.unwrap()).await.unwrap();
        let moved = library.reviews().settled(open.id).await.unwrap();
        assert_eq!(moved.state, wanted, "{code}");
        if wanted == Pending {
            assert_eq!((moved.base_version, moved.stale), (first.version, false));
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_secrets_value_is_in_no_proposal_and_no_run() {
    let (library, value) = (TestLibrary::new(), "SK-LILAC-0123456789");
    library.workbench.library().set_secret(library.person(), "KEY", value).unwrap();
    let proposal = library.install(with(shout("text.upper()"), "rationale", json!(format!("It uses {value}.")))).await;
    let outcome =
        library.workbench.runner().call_as_person("shout", json!({"text": value}), toolcrib_runner::Mode::Real).await;
    let run = library.workbench.runs().run(outcome.run.unwrap_or(RunId(0))).unwrap();
    library.workbench.library().remove_secret(library.person(), "KEY").unwrap();
    assert!(run.args.is_some() && proposal.origin.rationale.is_some());
    assert!(!json!([proposal, outcome, run]).to_string().contains(value));
}
