//! A workflow: steps that call other tools and pass their results on.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{CallName, Problem, document, same_json};

const MAX_STEPS: usize = 100;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    pub steps: Vec<Step>,
    /// By default, the last step's result.
    pub result: Option<Value>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub id: String,
    pub tool: String,
    #[serde(default)]
    pub args: Map<String, Value>,
    /// `A`, `not A`, or `A OP B` with `==`, `!=`, `<`, `<=`, `>` or `>=`; each side a reference or JSON.
    pub when: Option<String>,
    /// Steps to wait for, besides those that it refers to.
    #[serde(default)]
    pub needs: Vec<String>,
    /// Runs if this step succeeded and the workflow then fails.
    pub undo: Option<Undo>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    pub tool: String,
    #[serde(default)]
    pub args: Map<String, Value>,
}

impl Workflow {
    pub fn parse(bytes: &[u8], file: &str) -> Result<Self, Problem> {
        let read = || {
            let workflow: Self = document::typed(document::parse(bytes)?)?;
            workflow.validate()?;
            Ok(workflow)
        };
        read().map_err(|problem: Problem| problem.in_file(file, &String::from_utf8_lossy(bytes)))
    }

    pub fn tools(&self) -> impl Iterator<Item = &String> {
        self.steps.iter().flat_map(|step| std::iter::once(&step.tool).chain(step.undo.iter().map(|undo| &undo.tool)))
    }

    /// The parameters that it refers to.
    pub fn parameters(&self) -> BTreeSet<&str> {
        let undos = self.steps.iter().filter_map(|step| step.undo.as_ref()).flat_map(|undo| undo.args.values());
        let all = self.steps.iter().flat_map(Step::references).chain(undos.chain(&self.result).flat_map(references));
        all.filter_map(|path| path.strip_prefix("args.")?.split('.').next()).collect()
    }

    /// A step may refer only to those above it, so there can be no cycle.
    fn validate(&self) -> Result<(), Problem> {
        if !(1..=MAX_STEPS).contains(&self.steps.len()) {
            return Err(Problem::new(
                format!("has {} steps", self.steps.len()),
                format!("Give from 1 to {MAX_STEPS}."),
            )
            .under("steps"));
        }
        let known = |paths: Vec<&str>, above: &[&str]| {
            let unknown = paths.into_iter().find(|path| match path.split('.').collect::<Vec<_>>()[..] {
                ["args", ..] => false,
                ["steps", id, ..] => !above.contains(&id),
                _ => true,
            });
            let fix =
                "Refer to ${args.NAME}, or to ${steps.ID} of a step above. Write $${ for the characters themselves.";
            unknown.map_or(Ok(()), |path| Err(Problem::new(format!("${{{path}}} names nothing"), fix)))
        };
        let mut above = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let place = |problem: Problem| problem.under(index).under("steps");
            if above.contains(&step.id.as_str()) || step.id.is_empty() || step.id.contains(['.', '}', ' ']) {
                return Err(place(Problem::new(
                    format!("the id {:?} is repeated or not one word", step.id),
                    "Give each step its own.",
                )));
            }
            if let Some(need) = step.needs.iter().find(|need| !above.contains(&need.as_str())) {
                return Err(place(Problem::new(
                    format!("needs {need}, which is not a step above it"),
                    "Move it below that step.",
                )));
            }
            known(step.references(), &above).map_err(place)?;
            step.when.as_deref().map(Condition::parse).transpose().map_err(place)?;
            above.push(&step.id);
            known(step.undo.iter().flat_map(|undo| undo.args.values()).flat_map(references).collect(), &above)
                .map_err(place)?;
        }
        self.tools().try_for_each(|tool| CallName::parse(tool).map(drop).map_err(|problem| problem.under("tool")))?;
        known(self.result.iter().flat_map(references).collect(), &above).map_err(|problem| problem.under("result"))
    }
}

impl Step {
    fn references(&self) -> Vec<&str> {
        self.args.values().flat_map(references).chain(self.when.iter().flat_map(|when| references_in(when))).collect()
    }

    /// The ids of the steps that must end before this one starts.
    pub fn waits_for(&self) -> Vec<&str> {
        let referred = self.references().into_iter().filter_map(|path| path.strip_prefix("steps.")?.split('.').next());
        referred.chain(self.needs.iter().map(String::as_str)).collect()
    }

    /// `scope` holds `args` and `steps`.
    pub fn should_run(&self, scope: &Value) -> Result<bool, Problem> {
        self.when.as_deref().map_or(Ok(true), |when| Condition::parse(when)?.holds(scope))
    }
}

enum Piece<'a> {
    Text(&'a str),
    Reference(&'a str),
}

fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let mut found = Vec::new();
    while let Some((before, rest)) = text.split_once("${") {
        if let Some(before) = before.strip_suffix('$') {
            found.extend([Piece::Text(before), Piece::Text("${")]);
            text = rest;
        } else if let Some((path, rest)) = rest.split_once('}') {
            found.extend([Piece::Text(before), Piece::Reference(path.trim())]);
            text = rest;
        } else {
            break;
        }
    }
    found.push(Piece::Text(text));
    found.retain(|piece| !matches!(piece, Piece::Text("")));
    found
}

fn references_in(text: &str) -> Vec<&str> {
    pieces(text)
        .into_iter()
        .filter_map(|piece| if let Piece::Reference(path) = piece { Some(path) } else { None })
        .collect()
}

fn references(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => references_in(text),
        Value::Array(items) => items.iter().flat_map(references).collect(),
        Value::Object(items) => items.values().flat_map(references).collect(),
        _ => Vec::new(),
    }
}

/// A skipped step and an argument that was left out are null. A field that a result lacks is an error.
fn look_up(path: &str, scope: &Value) -> Result<Value, Problem> {
    let mut at = scope;
    for (depth, key) in path.split('.').enumerate() {
        at = match at.get(key).or_else(|| at.get(key.parse::<usize>().ok()?)) {
            Some(inner) => inner,
            None if depth == 1 || at.is_null() => return Ok(Value::Null),
            None => {
                return Err(Problem::new(
                    format!("${{{path}}} has no {key} in {}", document::brief(at)),
                    "Refer to a field that is there.",
                ));
            }
        };
    }
    Ok(at.clone())
}

/// Fills in references. A string that is one reference keeps that value's type. What is filled in is never read again.
pub fn fill(template: &Value, scope: &Value) -> Result<Value, Problem> {
    match template {
        Value::String(text) => match pieces(text).as_slice() {
            [Piece::Reference(path)] => look_up(path, scope),
            pieces => {
                let text = |piece: &Piece| match piece {
                    Piece::Text(text) => Ok((*text).to_owned()),
                    Piece::Reference(path) => look_up(path, scope).map(|value| document::as_text(&value)),
                };
                pieces.iter().map(text).collect::<Result<String, _>>().map(Value::from)
            }
        },
        Value::Array(items) => items.iter().map(|item| fill(item, scope)).collect(),
        Value::Object(items) => items
            .iter()
            .map(|(key, item)| Ok((key.clone(), fill(item, scope)?)))
            .collect::<Result<Map<_, _>, _>>()
            .map(Value::Object),
        other => Ok(other.clone()),
    }
}

struct Condition {
    negated: bool,
    left: Value,
    comparison: Option<(&'static str, Value)>,
}

impl Condition {
    fn parse(text: &str) -> Result<Self, Problem> {
        let side = |side: &str| match pieces(side.trim()).as_slice() {
            [Piece::Reference(_)] => Ok(side.trim().into()),
            _ => serde_json::from_str(side).map_err(|_| {
                let fix = "Write a reference, or compare two sides, such as: ${steps.count} > 3, or ${args.mode} == \
                    \"fast\".";
                Problem::new(format!("cannot read {:?}", side.trim()), fix).under("when")
            }),
        };
        let rest = text.trim().strip_prefix("not ");
        let body = rest.unwrap_or(text);
        let operators = ["==", "!=", "<=", ">=", "<", ">"].into_iter();
        let (left, comparison) =
            match operators.filter_map(|operator| Some((body.find(operator)?, operator))).min_by_key(|(at, _)| *at) {
                Some((at, operator)) => (side(&body[..at])?, Some((operator, side(&body[at + operator.len()..])?))),
                None => (side(body)?, None),
            };
        Ok(Self { negated: rest.is_some(), left, comparison })
    }

    fn holds(&self, scope: &Value) -> Result<bool, Problem> {
        let left = fill(&self.left, scope)?;
        let Some((operator, right)) = &self.comparison else {
            let empty =
                [Value::Null, false.into(), 0.into(), "".into(), Value::Array(Vec::new()), Value::Object(Map::new())];
            return Ok(empty.iter().any(|empty| same_json(empty, &left)) == self.negated);
        };
        let right = fill(right, scope)?;
        let order = || {
            let order = match (&left, &right) {
                (Value::String(a), Value::String(b)) => Some(a.cmp(b)),
                _ => left.as_f64().zip(right.as_f64()).map(|(a, b)| a.total_cmp(&b)),
            };
            let message = || format!("cannot order {} and {}", document::brief(&left), document::brief(&right));
            order.ok_or_else(|| Problem::new(message(), "Compare two numbers or two strings."))
        };
        let holds = match *operator {
            "==" => same_json(&left, &right),
            "!=" => !same_json(&left, &right),
            "<" => order()?.is_lt(),
            "<=" => order()?.is_le(),
            ">" => order()?.is_gt(),
            _ => order()?.is_ge(),
        };
        Ok(holds != self.negated)
    }
}
