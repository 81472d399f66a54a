//! The JSON that passes between the host and a guest, as `guests/README.md` describes it. A guest's word is never trusted.

use std::collections::BTreeMap;

use base64::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, TestKind, TestReport, codes};

use crate::{FileLines, failed};

pub(crate) const MAX_RESULT: usize = 8 << 20;
pub(crate) const MAX_REQUEST: usize = 48 << 20;

/// How a job ended.
#[derive(Debug)]
pub(crate) struct Reply {
    pub answer: Result<Value, CallError>,
    pub raised: bool,
    pub coverage: BTreeMap<String, FileLines>,
}

impl From<Result<Value, CallError>> for Reply {
    fn from(answer: Result<Value, CallError>) -> Self {
        Self { answer, raised: false, coverage: BTreeMap::new() }
    }
}

pub(crate) fn too_large() -> CallError {
    failed(format!("the result is over the limit of {} MB", MAX_RESULT >> 20))
        .suggest("Return less, or write it to a granted folder.")
}

pub(crate) fn reply(text: &str) -> Result<Reply, CallError> {
    if text.len() > MAX_RESULT {
        return Err(too_large());
    }
    let unreadable =
        |error| CallError::new(codes::DATA_FORMAT_ERROR, format!("the result cannot be read as JSON: {error}"));
    reply_from(serde_json::from_str(text).map_err(unreadable)?)
}

pub(crate) fn reply_from(mut outcome: Value) -> Result<Reply, CallError> {
    let mut take = |key| outcome.get_mut(key).map(Value::take).unwrap_or_default();
    let (value, error, coverage) = (take("ok"), take("error"), take("coverage"));
    toolcrib_format::document::check_depth(&value)
        .and(toolcrib_format::document::check_depth(&error))
        .map_err(|problem| CallError::new(codes::DATA_FORMAT_ERROR, format!("the result {}", problem.message)))?;
    let raised = error["raised"] == true;
    let answer = if error.is_null() { Ok(value) } else { Err(bounded(error)) };
    Ok(Reply { answer, raised, coverage: serde_json::from_value(coverage).unwrap_or_default() })
}

fn bounded(error: Value) -> CallError {
    let text = |key: &str, limit| match &error[key] {
        Value::Null => None,
        Value::String(text) => Some(clip(text, limit)),
        other => Some(clip(&other.to_string(), limit)),
    };
    CallError {
        code: text("code", 64).unwrap_or_else(|| codes::EXECUTION_FAILED.to_owned()),
        message: text("message", 4000).unwrap_or_default(),
        parameter: text("parameter", 200),
        expected_type: text("expected_type", 200),
        allowed_range: text("allowed_range", 600),
        suggestion: text("suggestion", 2000),
        details: error.get("details").filter(|details| !details.is_null()).cloned(),
        traceback: text("traceback", 8000),
        file: text("file", 300),
        line: u32::deserialize(&error["line"]).ok(),
    }
}

pub(crate) fn from_base64(text: &str) -> Result<Vec<u8>, CallError> {
    BASE64_STANDARD.decode(text).map_err(|error| CallError::new(codes::INVALID_INPUT, format!("not base64: {error}")))
}

/// A test as a tool's own code reported it: bounded, and never passed off as one that the host compared.
pub fn self_reported(test: TestReport) -> TestReport {
    TestReport {
        name: clip(&test.name, 200),
        kind: TestKind::SelfReported,
        detail: test.detail.filter(|detail| !detail.is_empty()).map(|detail| clip(&detail, 2000)),
        file: test.file.map(|file| clip(&file, 300)),
        ..test
    }
}
