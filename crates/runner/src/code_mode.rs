//! An agent's own code, run with no grants. It can call only tools that change nothing, so it needs no approval.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;
use toolcrib_format::{Bundle, CallError, CallName, MANIFEST, RunKind, Runtime, Skill, SkillName, Upstream, codes};
use toolcrib_library::{ErrorCode, Result, effective_permissions};
use toolcrib_sandbox::Control;

use crate::{CallOutcome, Listener, Loaded, Recorder, Resolved, RunOptions, Runner};

const NAME: &str = "run_code";
/// Within the time that the least patient clients wait.
const TIMEOUT_S: u32 = 45;
const LONGEST_CODE: usize = 256 << 10;
const HOW_TO_KEEP: &str = "If this is worth keeping, give it to propose_tool as a function, with the tools that it calls in \
    permissions.tools.";

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    Python,
    Javascript,
}

impl Runner {
    fn code_program(&self, code: &str, language: Language) -> Result<Arc<Loaded>> {
        let (runtime, source) = match language {
            Language::Python => (Runtime::Python, include_str!("code_mode.py").to_owned()),
            Language::Javascript => (Runtime::Javascript, toolcrib_checks::script_as_function(code, NAME)),
        };
        let (name, description) = (SkillName::parse(NAME)?, "An agent's own code.");
        let parameters = json!({"code": "string", "language": "string"});
        let manifest = json!({
            "runtime": runtime,
            "limits": {"timeout_s": TIMEOUT_S},
            "functions": [{"name": NAME, "description": description, "parameters": parameters}],
        });
        let mut bundle: Bundle = Skill::instructions(&name, description, "")?;
        bundle.insert(MANIFEST, manifest.to_string().into_bytes())?;
        bundle.insert(&runtime.default_entry(), source.into_bytes())?;
        // Tracebacks quote its lines from here.
        bundle.insert("script.py", code.as_bytes())?;
        self.prepare(Skill::read(name, bundle)?)
    }

    pub async fn run_code(
        &self,
        code: String,
        language: Language,
        control: Control,
        listener: Option<Listener>,
    ) -> CallOutcome {
        let running = async {
            if code.len() > LONGEST_CODE {
                return Err(CallError::new(
                    codes::INVALID_INPUT,
                    format!("the code is over {} KB", LONGEST_CODE >> 10),
                ));
            }
            let (loaded, args) = (self.code_program(&code, language)?, json!({"code": code, "language": language}));
            let skill = &loaded.program.skill;
            // Its code and its answer may hold what a tool that is not recorded gave it.
            let recorder =
                Recorder::new(self, skill.name.clone(), self.new_run(RunKind::Call, skill), control.for_call())?;
            let recorder = Arc::new(recorder.keeping(None).with_listener(listener));
            let options = RunOptions {
                world: self.real_world(false)?,
                is_code_mode: true,
                ..RunOptions::watched(&loaded, &recorder)
            };
            let executed = recorder.supervise(self.execute(&loaded, NAME, args, options)).await;
            let mut result = recorder.secrets.masked(executed.result);
            if result.error.is_none() {
                if result.result.is_null() && !result.logs.is_empty() {
                    result.result = std::mem::take(&mut result.logs).into();
                }
                result.additional = Some(json!({"next_step": HOW_TO_KEEP}));
            }
            recorder.keep_effects(executed.effects, None);
            let run = recorder.finish_call(&result, |tx, run| {
                recorder.audit_denials(tx, run, &executed.accesses)?;
                self.library.trim_after_call(tx, &skill.name, 1)
            })?;
            Ok(CallOutcome::new(Some(run), result))
        };
        Box::pin(running).await.unwrap_or_else(|error: CallError| CallOutcome::new(None, error.into()))
    }

    /// Refuses a tool that the caller's profile does not allow, that can change anything, or that could carry data out.
    /// Answers with the version that it admitted, since another may go live before the call.
    pub(crate) fn admit_to_code(&self, name: &str) -> std::result::Result<Resolved, CallError> {
        let refusal = |why: String| CallError::new(codes::PERMISSION_DENIED, why);
        let resolved = self.resolve_at(name, 0).map_err(|error| match error.code {
            ErrorCode::Refused => refusal(error.message),
            _ => error.into(),
        })?;
        let skill = &resolved.loaded.program.skill;
        let permissions = effective_permissions(&skill.permissions(), &resolved.tool.overrides);
        let is_upstream = skill.runtime() == Some(Runtime::Upstream);
        let is_read_only = match is_upstream {
            true => Upstream::of(&skill.bundle).is_ok_and(|upstream| upstream.is_read_only(&resolved.function)),
            false => !resolved.loaded.built_in && !permissions.can_change(),
        };
        if !is_read_only {
            return Err(
                refusal(format!("{name} is not read-only, so run_code may not call it")).suggest("Call it yourself.")
            );
        }
        let served = skill.name.served(&resolved.function);
        let names_it = |entry: &String| {
            *entry == served
                || CallName::parse(entry).is_ok_and(|entry| {
                    entry.skill == skill.name
                        && skill.function(entry.function.as_deref()).is_some_and(|own| own.name == resolved.function)
                })
        };
        let reaches_out =
            is_upstream || !permissions.net.is_empty() || permissions.model || !permissions.reveal.is_empty();
        if reaches_out && !self.library.config()?.run_code_tools.iter().any(names_it) {
            return Err(refusal(format!("{name} could carry data out, and no person has admitted it to run_code"))
                .suggest(format!("Call it yourself. A person can add {served} to the setting run_code_tools.")));
        }
        Ok(resolved)
    }
}
