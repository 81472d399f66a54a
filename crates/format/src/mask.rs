//! Reaches every free text in a record, so that a secret can be taken out of it.
//! It cannot fail, and never touches a field's name or an enum's word, whatever the secret is.

use serde_json::Value;

use crate::*;

pub trait Mask {
    /// Calls `mask` on each text that a person, an agent or a tool wrote.
    fn mask(&mut self, mask: &dyn Fn(&mut String));
}

impl Mask for String {
    fn mask(&mut self, mask: &dyn Fn(&mut String)) {
        mask(self);
    }
}

impl<T: Mask> Mask for Option<T> {
    fn mask(&mut self, mask: &dyn Fn(&mut String)) {
        if let Some(inner) = self {
            inner.mask(mask);
        }
    }
}

impl<T: Mask> Mask for Vec<T> {
    fn mask(&mut self, mask: &dyn Fn(&mut String)) {
        self.iter_mut().for_each(|item| item.mask(mask));
    }
}

impl<T: Mask> Mask for std::collections::BTreeMap<String, T> {
    fn mask(&mut self, mask: &dyn Fn(&mut String)) {
        for (mut key, mut item) in std::mem::take(self) {
            mask(&mut key);
            item.mask(mask);
            self.insert(key, item);
        }
    }
}

impl Mask for Value {
    fn mask(&mut self, mask: &dyn Fn(&mut String)) {
        match self {
            Self::String(text) => mask(text),
            Self::Number(number) => {
                let digits = number.to_string();
                let mut masked = digits.clone();
                mask(&mut masked);
                if masked != digits {
                    *self = masked.into();
                }
            }
            Self::Array(items) => items.mask(mask),
            Self::Object(fields) => {
                for (mut key, mut item) in std::mem::take(fields) {
                    mask(&mut key);
                    item.mask(mask);
                    fields.insert(key, item);
                }
            }
            Self::Null | Self::Bool(_) => {}
        }
    }
}

impl Mask for crate::Reasoning {
    fn mask(&mut self, hide: &dyn Fn(&mut String)) {
        self.text.mask(hide);
        self.details.mask(hide);
        self.blocks.iter_mut().for_each(|(_, block)| block.mask(hide));
    }
}

impl Mask for RunEvent {
    fn mask(&mut self, mask: &dyn Fn(&mut String)) {
        match self {
            Self::Check { check } => check.mask(mask),
            Self::Test { test } => test.mask(mask),
            Self::Access { access } => access.mask(mask),
            Self::Effect { effect } => effect.mask(mask),
            Self::Output { text } | Self::Partial { text } => mask(text),
            Self::Progress { message, .. } | Self::Warning { message } => mask(message),
            Self::Phase { .. } | Self::Memory { .. } | Self::Omitted { .. } | Self::Held { .. } => {}
        }
    }
}

/// Every field is listed, as masked or as kept, so that a new one does not compile until someone has chosen.
macro_rules! mask_fields {
    ($($type:ident { $($masked:ident),* ; $($kept:ident),* })*) => {$(
        impl Mask for $type {
            fn mask(&mut self, mask: &dyn Fn(&mut String)) {
                let Self { $($masked,)* $($kept: _,)* } = self;
                $($masked.mask(mask);)*
            }
        }
    )*};
}

mask_fields! {
    CallError { code, message, parameter, expected_type, allowed_range, suggestion, details, traceback, file; line }
    CallResult {
        result, warnings, error, logs, additional;
        status, execution_time, memory_used, tool_version, break_loop, cached
    }
    TimedEvent { event; at }
    Access { target, manifest_line; kind, allowed }
    Origin {
        agent, rationale, use_cases, similar_tools, request, request_args;
        door, priority, claimed_safety, first_version, author_key
    }
    Feedback { message, comments; kind, revision, author, at }
    LineComment { text; file, line }
    Evidence {
        checks, findings, waived, changes, tests, mutation, observed, request_call, effects;
        coverage, not_run, effects_observed, seconds
    }
    Check { detail; name, status }
    Finding { message, fix; rule, severity, file, line, fingerprint }
    WaivedFinding { finding, reason; by }
    Changes {
        behaviour, effects, not_comparable, permissions_added, permissions_removed, tests_removed, breaking, additions;
        compared, compared_private, behaviour_unlisted, behaviour_unlisted_private, effects_unlisted, effects_unlisted_private
    }
    ChangedCall { args, before, after; function, source, private }
    ChangedEffects { args, before, after; function, differences, source, private }
    CallEffects { args, answer, effects, missing_fixture; function, is_request, asserted }
    Recording { args, http, files, answers; }
    RecordedAnswer { request, answer; }
    HttpFixture { url, headers, body; method, status, base64, once }
    UncomparedCall { args, reason; function, private }
    TestReport { name, detail, file; kind, status, line, seconds }
    Mutation { survivors; possible, tried }
    Survivor { change; file, line }
    Observed { accesses, unused; narrowest }
    RequestCall { args, result; function }
    Rating { comment; rating, by, version, at }
    ToolUse { name, args; id, extra_content }
    Message { text, calls, reasoning; id, at, role, draft, answers, tool, failed, run, proposal, images }
    ScheduledTask { name, prompt; id, profiles, cron, timezone, times, next_at, runs, last_conversation, created_by }
}
