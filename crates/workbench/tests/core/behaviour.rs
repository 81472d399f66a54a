//! The behaviour diff's verdicts.

use serde_json::json;
use toolcrib_format::{Changes, InputSource};

use crate::harness::{TestLibrary, shout, with};

async fn changes(old: &str, new: &str) -> Changes {
    let library = TestLibrary::new();
    let spec = |expression| with(shout(expression), "examples", json!([{"args": {"text": "hi"}}]));
    library.install(spec(old)).await;
    library.call(" a real call ").await;
    library.propose(with(spec(new), "tags", json!(["new"]))).await.evidence.changes
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rewrite_is_the_same() {
    let changes = changes("text.upper()", "str.upper(text)").await;
    assert!(changes.compared > 10 && changes.behaviour.is_empty() && changes.not_comparable.is_empty(), "{changes:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_that_no_example_reaches_is_found_on_real_and_on_made_up_calls() {
    let changes = changes("text.upper()", "text.strip().upper()").await;
    assert_eq!(
        (changes.behaviour[0].source, &changes.behaviour[0].after),
        (InputSource::Recorded, &json!("A REAL CALL"))
    );
    assert!(changes.behaviour.iter().any(|call| call.source == InputSource::Generated && !call.private));
}

#[tokio::test(flavor = "multi_thread")]
async fn chance_and_missing_fixtures_are_not_comparable() {
    for (old, new, reason) in [("roll(6)", "roll(6) + 0", "on chance"), ("fetch(text)", "fetch(text)", "no fixture")] {
        let changes = changes(old, new).await;
        assert!(changes.behaviour.is_empty() && changes.not_comparable[0].reason.contains(reason), "{changes:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_agent_is_shown_nothing_of_real_calls() {
    let library = TestLibrary::new();
    library.install(shout("text.upper()")).await;
    library.call(" lilac ").await;
    let proposal = library.agent("author").propose(shout("text.strip().upper()")).await.unwrap();
    let holds_it = |proposal| json!(proposal).to_string().contains("lilac");
    assert!(holds_it(library.reviews().proposal(proposal.id).unwrap()));
    assert!(!holds_it(proposal));
}
