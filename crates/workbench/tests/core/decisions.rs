//! Approval, undo and the policy.

use serde_json::json;
use toolcrib_format::ProposalState::{Approved, Pending};
use toolcrib_library::ErrorCode;

use crate::harness::{TestLibrary, shout, with};

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_is_for_the_files_that_were_seen() {
    let library = TestLibrary::new();
    let seen = library.propose(shout("text.upper()")).await;
    let newest = library.propose(shout("text.strip().upper()")).await;
    let refusal = library.reviews().approve(library.person(), seen.id, Some(&seen.digest)).await.unwrap_err();
    assert_eq!(refusal.code, ErrorCode::DigestMismatch);
    library.approve(&newest).await;
    assert_eq!(library.call(" a ").await, "A");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_proposal_cannot_be_approved() {
    let library = TestLibrary::new();
    let failed = library.propose(shout("text.lower()")).await;
    let refusal = library.reviews().approve(library.person(), failed.id, Some(&failed.digest)).await.unwrap_err();
    assert_eq!(refusal.code, ErrorCode::WrongState);
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_brings_back_the_version_before_and_the_proposal() {
    let library = TestLibrary::new();
    library.install(shout("text.upper()")).await;
    let second = library.install(shout("text.strip().upper()")).await;
    assert_eq!(library.reviews().undo(library.person(), second.id).await.unwrap().state, Pending);
    assert_eq!(library.call(" a ").await, " A ");
    assert_eq!(library.reviews().undo(library.person(), second.id).await.unwrap_err().code, ErrorCode::WrongState);
    assert!(library.workbench.library().verify_audit().unwrap().ok);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_policy_approves_only_what_asks_for_nothing_and_changes_nothing() {
    let cases = [
        (shout("str.upper(text)"), Approved),
        (shout("text.strip().upper()"), Pending),
        (with(shout("text.upper()"), "permissions", json!({"net": ["example.com"]})), Pending),
        (with(shout("text.upper()"), "examples", json!([{"args": {"text": "ho"}, "result": "HO"}])), Pending),
        (with(shout("text.upper()"), "limits", json!({"timeout_s": 300})), Pending),
    ];
    for (next, wanted) in cases {
        let library = TestLibrary::new();
        library.set("policy", json!("auto-safe"));
        assert_eq!(library.propose(shout("text.upper()")).await.state, Approved);
        assert_eq!(library.propose(next.clone()).await.state, wanted, "{next}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_author_is_told_what_a_reviewer_changed() {
    let library = TestLibrary::new();
    let asked = library.propose(with(shout("text.upper()"), "permissions", json!({"net": ["example.com"]}))).await;
    let (reviews, none) = (library.reviews(), Some(Default::default()));
    let narrowed = reviews.revise(library.person(), asked.id, &asked.digest, Default::default(), none).await.unwrap();
    let said = library.approve(&narrowed).await.next_step;
    assert!(said.contains("in: tool.yaml. It no longer has these permissions: net: example.com."), "{said}");
}

#[tokio::test(flavor = "multi_thread")]
async fn narrowing_gives_back_what_was_asked_for_and_nothing_wider() {
    let library = TestLibrary::new();
    let mut proposal =
        library.propose(with(shout("text.upper()"), "permissions", json!({"net": ["example.com"]}))).await;
    for (hosts, is_taken) in [(json!([]), true), (json!(["example.org"]), false), (json!(["example.com"]), true)] {
        let wanted = Some(serde_json::from_value(json!({"net": hosts})).unwrap());
        let reviews = library.reviews();
        let revised = reviews.revise(library.person(), proposal.id, &proposal.digest, Default::default(), wanted).await;
        assert_eq!(revised.is_ok(), is_taken, "{hosts}");
        proposal = revised.unwrap_or(proposal);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_accepted_idea_can_be_taken_back() {
    let library = TestLibrary::new();
    let idea = library.propose(json!({"name": "wish", "description": "Count syllables.", "parameters": {}})).await;
    library.reviews().accept_idea(library.person(), idea.id, "").unwrap();
    assert_eq!(library.workbench.overview().unwrap().queue, 0);
    library.reviews().undo(library.person(), idea.id).await.unwrap();
    assert_eq!(library.workbench.overview().unwrap().queue, 1);
}
