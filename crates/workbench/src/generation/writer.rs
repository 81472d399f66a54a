//! Has the configured model write a tool: examples first, then code and docs, then repairs from the checks' output.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use serde_json::{Value, json};
use toolcrib_format::document::clip;
use toolcrib_format::{CheckStatus, Message, Proposal, ProposalId, ProposalState, Role, Source, Spec, document};
use toolcrib_library::{Error, ErrorCode, LanguageModel, Result};
use toolcrib_review::{Submission, check_digest, check_event, row};

use super::{as_spec, made};
use crate::Generator;
use crate::desk::as_outside_agent;
use crate::desk::describe::describe_tool;

const SYSTEM: &str = include_str!("../../templates/prompts/system.md");
const EXAMPLES: &str = include_str!("../../templates/prompts/examples.md");
const CODE: &str = include_str!("../../templates/prompts/code.md");

const SHORTER: &str = "Your last answer was cut off at the limit of tokens. Give a shorter answer.\n";

/// Each fenced block's label and text.
fn blocks(answer: &str) -> Vec<(String, String)> {
    let (mut blocks, mut inside) = (Vec::<(String, String)>::new(), false);
    for event in Parser::new(answer) {
        match (event, blocks.last_mut()) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))), _) => {
                inside = true;
                blocks.push((label.to_lowercase(), String::new()));
            }
            (Event::Text(text), Some((_, body))) if inside => *body += &text,
            (Event::End(TagEnd::CodeBlock), _) => inside = false,
            _ => {}
        }
    }
    blocks
}

/// One exchange with the model, with the rounds that are left for mending its answers.
struct Exchange<'a> {
    model: LanguageModel<'a>,
    /// The task, then the last answer and what was wrong with it.
    turns: Vec<String>,
    repairs: u32,
}

impl Exchange<'_> {
    /// An answer that was cut off is never used.
    async fn answer(&mut self) -> Result<String> {
        loop {
            let turns = self.turns.iter().zip([Role::User, Role::Assistant].into_iter().cycle());
            let messages: Vec<_> =
                turns.map(|(text, role)| Message { role, text: text.clone(), ..Message::default() }).collect();
            let answer = self.model.ask(SYSTEM, &messages, None).await?;
            if !answer.cut_off {
                return Ok(answer.text);
            }
            // What was wrong with the answer before it still holds.
            let (last, objection) = match &self.turns[1..] {
                [last, objection] => (last.clone(), objection.trim_start_matches(SHORTER)),
                _ => ("(cut off)".to_owned(), ""),
            };
            if !self.object(last, &format!("{SHORTER}{objection}")) {
                return Err(Error::new(ErrorCode::Unavailable, "the model's answers were cut off")
                    .hint("Raise model_max_tokens."));
            }
        }
    }

    /// False if no round is left.
    fn object(&mut self, answer: String, objection: &str) -> bool {
        self.turns.splice(1.., [answer, clip(objection, 6000)]);
        self.repairs.checked_sub(1).inspect(|left| self.repairs = *left).is_some()
    }
}

fn promises_result(examples: &Value) -> bool {
    examples.as_array().into_iter().flatten().any(|example| example.get("result").is_some())
}

/// The spec with the model's examples, and with its schemas where it had none. The model never sets permissions.
fn with_examples(spec: &Value, answer: &str) -> Result<Value> {
    let given = document::parse(blocks(answer).first().map_or(answer, |(_, text)| text).as_bytes())?;
    let mut spec = spec.clone();
    let examples = given["examples"].as_array().filter(|_| promises_result(&given["examples"]));
    let examples = examples
        .ok_or_else(|| Error::new(ErrorCode::InvalidInput, "it needs `examples`, at least one with a `result`"))?;
    spec["examples"] = [spec["examples"].as_array().map_or(&[][..], Vec::as_slice), examples].concat().into();
    if given["parameters"].is_object() && spec["parameters"]["properties"].as_object().is_none_or(|own| own.is_empty())
    {
        spec["parameters"] = given["parameters"].clone();
    }
    if spec["returns"].is_null() {
        spec["returns"] = given["returns"].clone();
    }
    Ok(Spec::from_value(spec.clone()).map(|_| spec)?)
}

/// Later answers may leave out what needs no change. The examples stay as they are, so a repair cannot bend them to fit.
fn add_code(spec: &mut Value, answer: &str) {
    let (docs, code): (Vec<_>, Vec<_>) =
        blocks(answer).into_iter().partition(|(label, _)| label.starts_with("markdown") || label == "md");
    let labels: &[&str] = match spec["implementation"].as_str() {
        Some("javascript") => &["js", "mjs", "javascript"],
        Some("typescript") => &["ts", "typescript"],
 Some("bash") => &["sh", "shell", "bash"],
        Some("workflow") => &["yml", "yaml"],
        _ => &["py", "python", "python3"],
    };
    let code =
        code.into_iter().filter(|(label, _)| label.split_whitespace().next().is_none_or(|word| labels.contains(&word)));
    for (field, (_, text)) in ["code", "tests"].into_iter().zip(code) {
        spec[field] = text.into();
    }
    // Thin docs would be worse than those that are made from the spec.
    if let Some((_, text)) = docs.into_iter().find(|(_, text)| text.len() > 600 && text.contains("# Usage Examples")) {
        spec["files"]["SKILL.md"] = text.into();
    }
}

impl Generator {
    /// Files what the model writes as the next revision, passing or not. If it writes nothing, the proposal stays as it was.
    pub async fn generate(&self, id: ProposalId) -> Result<Proposal> {
        let proposal = self.library().read(|db| row(db, id))?;
        check_event(&proposal, toolcrib_review::Event::Generate)?;
        let (origin, idea) = (&proposal.newest.origin, self.runner().load(&proposal.skill, &proposal.newest.digest)?);
        let mut spec = as_spec(&idea.program.skill)?;
        let mut background = format!("The user asked: {}\n", origin.request.as_deref().unwrap_or("(not known)"));
        for name in idea.program.skill.permissions().tools.iter().chain([&proposal.skill.to_string()]) {
            if let Ok(known) = describe_tool(&as_outside_agent(self.runner()), name) {
                let source = if proposal.skill.is(name) { &known["files"] } else { &Value::Null };
                background += &format!(
                    "The live tool {name}: {}\n",
                    clip(&json!({"functions": known["functions"], "files": source}).to_string(), 20_000)
                );
            }
        }
        let task = |prompt: &str, spec: &Value| vec![format!("{prompt}\n{background}\nThe spec:\n{spec}")];
        let mut exchange = Exchange {
            model: self.library().model(),
            turns: task(EXAMPLES, &spec),
            repairs: self.library().config()?.model_repairs.min(10),
        };
        let gave_up = |what: &str| Error::new(ErrorCode::Unavailable, format!("the model wrote no usable {what}"));

        // The live version's examples say nothing of what the next one adds.
        let inherited =
            self.runner().enabled(proposal.skill.as_str()).ok().and_then(|(_, live)| as_spec(&live.program.skill).ok());
        while !promises_result(&spec["examples"])
            || inherited.as_ref().is_some_and(|live| live["examples"] == spec["examples"])
        {
            let answer = exchange.answer().await?;
            match with_examples(&spec, &answer) {
                Ok(complete) => spec = complete,
                Err(error)
                    if exchange
                        .object(answer, &format!("That cannot be used: {error}. Give the whole JSON again.")) => {}
                Err(error) => return Err(gave_up(&format!("examples ({error})"))),
            }
        }
        exchange.turns = task(CODE, &spec);
        let written = loop {
            let answer = exchange.answer().await?;
            add_code(&mut spec, &answer);
            let written = made(spec.clone(), Source::Model, origin)?;
            let checked = self.reviews.check(written.clone(), false, None).await?;
            let failures = checked
                .evidence
                .checks
                .iter()
                .filter(|check| check.status == CheckStatus::Failed)
                .map(|check| format!("{}: {}\n", toolcrib_format::document::word(&check.name), check.detail));
            let objection = match checked.verdict.state() {
                ProposalState::Pending => break written,
                ProposalState::NeedsCode => "That holds no fenced block of code.".to_owned(),
                _ => format!(
                    "The checks failed.\n{}Give the code again, mended, and the tests too if they were wrong. The \
                     examples stay.",
                    failures.collect::<String>()
                ),
            };
            match (exchange.object(answer, &objection), checked.verdict.state()) {
                (true, _) => {}
                (false, ProposalState::NeedsCode) => return Err(gave_up("code")),
                (false, _) => break written,
            }
        };
        let filed = self.library().write(|tx| {
            let now = row(tx, id)?;
            check_event(&now, toolcrib_review::Event::Revise)?;
            check_digest(&now, Some(&proposal.newest.digest))?;
            self.reviews.file_in(
                tx,
                Submission { name: written.name, bundle: written.bundle, origin: written.origin, base: None },
            )
        })?;
        self.reviews.settled(filed).await
    }
}
