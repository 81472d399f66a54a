//! What the model is told before the conversation, and which tools it is offered.

use serde_json::Value;
use toolcrib_format::{CallName, Dialect, Message, Role, agent_zero, document};
use toolcrib_library::{Result, ToolCalling};

use crate::Agent;

/// Of a larger library the model is shown what fits its task, and searches for the rest.
const LISTED: usize = 24;
const OWN_TEXT: usize = 8000;
const TEXT_PROTOCOL: &str = r#"Answer each time with one JSON object that calls one tool: {"thoughts": "...", "tool_name": "NAME", "tool_args": {...}}"#;

impl Agent {
    async fn offered(&self, messages: &[Message]) -> Result<Vec<Value>> {
        let desk = &self.tools.desk;
        let mut all = desk.definitions(&self.runner, true)?;
        let own = desk.definitions(&self.runner, false)?.len();
        // One such tool would have the whole request refused. `call_tool` still reaches it.
        all.retain(|definition| toolcrib_format::schema::client_objections(&definition["inputSchema"]).is_empty());
        if all.len() > own + LISTED {
            let task = messages.iter().rfind(|message| message.role == Role::User).map_or("", |message| &message.text);
            let hits = desk.relevant_tools(&self.runner, task, LISTED).await?;
            let used = messages
                .iter()
                .rev()
                .flat_map(|message| &message.calls)
                .flat_map(|call| [Some(call.name.as_str()), call.args["name"].as_str()])
                .flatten();
            let wanted: Vec<_> = used
                .chain(hits.iter().map(String::as_str))
                .filter_map(|name| Some(CallName::parse(name).ok()?.skill))
                .collect();
            let rank = |definition: &Value| {
                let skill =
                    definition["name"].as_str().and_then(|name| CallName::parse(name).ok()).map(|name| name.skill);
                wanted.iter().position(|wanted| Some(wanted) == skill.as_ref()).unwrap_or(usize::MAX)
            };
            all[own..].sort_by_cached_key(rank);
            all.truncate(own + LISTED);
        }
        Ok(all)
    }

    /// The prompt files that these tools' skills bring, unless a profile has its own words for the tool.
    fn own_texts(&self, tools: &[Value]) -> Result<Vec<String>> {
        let (rules, mut texts) = (self.library().rules()?, Vec::new());
        let library = tools.iter().skip(self.tools.desk.definitions(&self.runner, false)?.len());
        for name in library.filter_map(|tool| tool["name"].as_str()) {
            let Ok((_, loaded)) = self.runner.find_skill(name, &rules) else { continue };
            let skill = &loaded.program.skill;
            let file = skill.bundle.get(&agent_zero::prompt_file(&skill.name.bare().replace('-', "_")));
            let text =
                file.and_then(|bytes| document::decode(bytes).ok()).map(|text| document::clip(text.trim(), OWN_TEXT));
            if rules.all(|profile| profile.prompt(name).is_none())
                && text.as_ref().is_some_and(|text| !texts.contains(text))
            {
                texts.extend(text);
            }
        }
        Ok(texts)
    }

    /// The system prompt, and the tools for the provider's own tool calling.
    pub(crate) async fn briefing(&self, messages: &[Message], calling: ToolCalling) -> Result<(String, Vec<Value>)> {
        let mut parts = vec![include_str!("../templates/system.md").trim().to_owned()];
        parts.push(format!("Today is {}.", jiff::ZonedDateTime::now().strftime("%A, %Y-%m-%d, in the time zone %Q")));
        for (profile, _) in self.library().rules()?.0 {
            parts.extend(
                self.library().behaviour(&profile)?.map(|rules| format!("# Rules of the profile {profile}\n\n{rules}")),
            );
        }
        let mut tools = self.offered(messages).await?;
        parts.extend(self.own_texts(&tools)?);
        if calling == ToolCalling::Text {
            let described = Dialect::Prompt.write(&std::mem::take(&mut tools));
            parts.extend([described.as_str().unwrap_or_default().to_owned(), TEXT_PROTOCOL.to_owned()]);
        }
        Ok((parts.join("\n\n"), tools))
    }
}
