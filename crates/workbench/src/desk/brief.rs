//! What a model needs of a fixed tool's answer for its next step.

use serde_json::{Value, json};
use toolcrib_format::document::clip;
use toolcrib_format::{CheckStatus, FunctionCard, LOCK_FILE, MANIFEST, Proposal, ProposalState, Skill, TestStatus};

use super::large_results::LARGEST_ANSWER;
use crate::search::{SearchAnswer, SearchHit};

const DESCRIPTION_BYTES: usize = 2800;
const SEARCH_BYTES: usize = 5700;
const FUNCTIONS_OF_A_HIT: usize = 3;
const SHOWN_PROBLEMS: usize = 10;

fn size(value: &Value) -> usize {
    value.to_string().len()
}

/// An object without its fields that say nothing.
fn without_empty(mut value: Value) -> Value {
    let is_empty = |field: &Value| [json!(null), json!(false), json!(""), json!([]), json!({})].contains(field);
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|_, field| !is_empty(field));
    }
    value
}

pub(super) fn proposal(proposal: &Proposal) -> Value {
    let Proposal { evidence, state, .. } = proposal;
    let feedback = proposal.feedback.iter().filter(|feedback| {
        feedback.revision == proposal.revision && (!feedback.message.is_empty() || !feedback.comments.is_empty())
    });
    let feedback: Vec<Value> = feedback
        .map(|feedback| without_empty(json!({"message": feedback.message, "comments": feedback.comments})))
        .collect();
    let mut brief = json!({
        "id": proposal.id,
        "tool": proposal.tool,
        "state": state,
        "version": proposal.version,
        "stale": proposal.stale,
        "next_step": proposal.next_step,
        "feedback": feedback,
        "scaffold": proposal.scaffold,
    });
    if matches!(state, ProposalState::Failed | ProposalState::Pending | ProposalState::ChangesRequested) {
        let checks =
            evidence.checks.iter().filter(|check| matches!(check.status, CheckStatus::Failed | CheckStatus::Warned));
        let tests = evidence.tests.iter().filter(|test| test.status == TestStatus::Failed).take(SHOWN_PROBLEMS);
        let findings = evidence.findings.iter().take(SHOWN_PROBLEMS).map(|finding| {
            json!({"at": format!("{}:{}", finding.file, finding.line), "message": finding.message, "fix": finding.fix})
        });
        let changes = &evidence.changes;
        let changed_answers = changes.behaviour.iter().take(3).map(|call| clip(&json!(call).to_string(), 400));
        brief["checks"] = json!(checks.collect::<Vec<_>>());
        brief["tests"] = tests.map(|test| json!({"name": test.name, "detail": test.detail})).collect();
        brief["findings"] = findings.collect();
        brief["changes"] = without_empty(json!({
            "breaking": changes.breaking,
            "tests_removed": changes.tests_removed,
            "behaviour": changed_answers.collect::<Vec<_>>(),
        }));
    }
    without_empty(brief)
}

/// `described` is the whole answer about the tool `name`.
pub(super) fn description(described: &Value, name: &str, is_full: bool) -> Value {
    let mut files = described["files"].as_object().cloned().unwrap_or_default();
    files.retain(|path, _| path != LOCK_FILE && !path.ends_with(".lock") && !path.ends_with("-lock.json"));
    let mut brief = json!({});
    for key in ["name", "version", "description", "runtime", "parameters", "returns"] {
        brief[key] = described[key].clone();
    }
    brief["permissions"] = without_empty(described["permissions"].clone());
    let functions = described["functions"].as_array().map_or(&[][..], Vec::as_slice);
    if described["parameters"].is_null() {
        let listed = |function: &Value| {
            json!({
                "name": function["served_as"],
                "description": clip(function["description"].as_str().unwrap_or_default(), 200),
            })
        };
        brief["functions"] = functions.iter().take(100).map(listed).collect();
    } else if let Some(own) = functions.iter().find(|own| own["served_as"] == name && functions.len() > 1) {
        brief["name"] = own["served_as"].clone();
        if described["runtime"] != "upstream" {
            brief["description"] = own["description"].clone();
        }
    }
    // A skill with no functions is its instructions.
    if is_full || functions.is_empty() {
        brief["docs"] = described["docs"].clone();
    }
    let mut brief = without_empty(brief);
    let mut room = if is_full { LARGEST_ANSWER } else { DESCRIPTION_BYTES }.saturating_sub(size(&brief));
    let mut fits = |value: &Value| room.checked_sub(size(value) + 30).inspect(|left| room = *left).is_some();
    let examples = described["examples"].as_array().into_iter().flatten().take(if is_full { usize::MAX } else { 2 });
    let examples: Vec<&Value> = examples.filter(|example| fits(example)).collect();
    let is_wanted = |path: &str| is_full || !functions.is_empty() && path != MANIFEST && !Skill::is_test_file(path);
    let mut left_out = Vec::new();
    files.retain(|path, text| {
        let is_shown = is_wanted(path) && fits(text);
        left_out.extend((!is_shown).then(|| path.clone()));
        is_shown
    });
    for (key, value) in without_empty(json!({"examples": examples, "files": files})).as_object().into_iter().flatten() {
        brief[key] = value.clone();
    }
    let skill = described["skill"].as_str().unwrap_or_default();
    if !is_full && !functions.is_empty() {
        brief["more"] = "With `full`, you get its docs and all its files and examples.".into();
    } else if !left_out.is_empty() {
        let paths = clip(&left_out.join(", "), 1000);
        brief["more"] = format!("Each other file is the resource skill://{skill}/PATH: {paths}.").into();
    }
    brief
}

/// A hit's functions that share the most words with the query.
fn likeliest_functions<'a>(hit: &'a SearchHit, query: &str) -> Vec<&'a FunctionCard> {
    let query = query.to_lowercase();
    let mut functions: Vec<&FunctionCard> = hit.functions.iter().collect();
    functions.sort_by_cached_key(|function| {
        let text = format!("{} {}", function.name, function.description).to_lowercase();
        let words = query.split(|letter: char| !letter.is_alphanumeric());
        std::cmp::Reverse(words.filter(|word| word.len() > 2 && text.contains(word)).count())
    });
    functions.truncate(FUNCTIONS_OF_A_HIT);
    functions
}

/// Below these scores, hits in the starter pack were about something else.
fn is_relevant(hit: &SearchHit, best: f64) -> bool {
    match hit.matched_by.as_str() {
        // With no query, every tool is listed.
        _ if best == 0.0 => true,
        "meaning" if hit.score == best => best >= 0.2,
        "meaning" => hit.score >= f64::max(0.25, best * 0.7),
        _ => hit.score >= best * 0.8,
    }
}

pub(super) fn search(answer: &SearchAnswer, query: &str) -> Value {
    let best = answer.tools.iter().map(|hit| hit.score).fold(0.0, f64::max);
    let mut entries = Vec::new();
    let mut has_more = false;
    for hit in answer.tools.iter().filter(|hit| is_relevant(hit, best)) {
        if hit.functions.is_empty() {
            entries.push((
                json!({"name": hit.name, "description": clip(&hit.description, 400), "is_instructions": true}),
                None,
            ));
        }
        has_more |= hit.functions.len() > FUNCTIONS_OF_A_HIT;
        entries.extend(likeliest_functions(hit, query).into_iter().map(|function| {
            (
                json!({"name": function.served_as, "description": clip(&function.description, 400)}),
                Some(&function.parameters),
            )
        }));
    }
    let (mut room, mut tools) = (SEARCH_BYTES - answer.note.as_ref().map_or(0, String::len).min(1000), Vec::new());
    for (mut entry, parameters) in entries {
        // One large schema leaves room for the other hits.
        match parameters.map(|parameters| (parameters, size(parameters) + size(&entry))) {
            Some((parameters, bytes)) if bytes <= room * 2 / 3 => entry["parameters"] = parameters.clone(),
            Some(_) => has_more = true,
            None => {}
        }
        let Some(left) = room.checked_sub(size(&entry) + 1) else {
            has_more = true;
            break;
        };
        room = left;
        tools.push(entry);
    }
    let mut brief = without_empty(json!({
        "note": answer.note.as_deref().map(|note| clip(note, 1000)),
        "more": has_more.then_some("Some was left out. describe_tool gives a tool's parameters and a skill's functions."),
    }));
    brief["tools"] = tools.into();
    brief
}
