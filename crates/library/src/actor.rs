//! Who is acting, as the audit names them.

use std::fmt;

use toolcrib_format::SkillName;
use toolcrib_format::document::clip;

/// The variables with which clients mark their agent's shell, and the name that each stands for.
const SHELL_MARKERS: [(&str, &str); 4] = [
    ("CLAUDECODE", "claude-code"),
    ("CODEX_THREAD_ID", "codex"),
    ("GEMINI_CLI", "gemini-cli"),
    ("OPENCODE", "opencode"),
];
/// Any client may set this one, to its own name.
const AGENT_VARIABLE: &str = "AI_AGENT";
const CONVERSATION: &str = "conversation ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Actor {
    Person(String),
    /// An outside agent, by its token's name or its own claim.
    Agent(String),
    /// Toolcrib's own agent, in this conversation.
    Conversation(i64),
    Tool(SkillName),
    /// A profile's hook.
    Hook,
    Policy(PolicyRule),
    /// The holder of a trusted key.
    Teammate(String),
    /// Work that nobody asked for just now, such as filing a folder's edit.
    Toolcrib,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PolicyRule {
    AutoSafe,
    OwnFolder,
}

impl PolicyRule {
    pub fn name(self) -> &'static str {
        match self {
            Self::AutoSafe => "auto-safe",
            Self::OwnFolder => "own-folder",
        }
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Actor {
    pub fn agent(name: &str) -> Self {
        Self::Agent(clip(name, 80))
    }

    /// The person who is logged in.
    pub fn current_user() -> Self {
        Self::Person(
            ["USER", "USERNAME", "LOGNAME"].into_iter().find_map(variable).unwrap_or_else(|| "user".to_owned()),
        )
    }

    /// The agent whose shell this process was started in, if its client marked that shell.
    pub fn shell_agent() -> Option<Self> {
        let known = SHELL_MARKERS.iter().find(|(marker, _)| variable(marker).is_some());
        known.map(|(_, name)| Self::agent(name)).or_else(|| variable(AGENT_VARIABLE).map(|name| Self::agent(&name)))
    }

    /// Reads what [`fmt::Display`] or [`Actor::signature`] wrote.
    pub fn parse(text: &str) -> Self {
        let person = || Self::Person(text.to_owned());
        match text.split_once(':') {
            Some(("person", name)) => Self::Person(name.to_owned()),
            Some(("agent", name)) => match name.strip_prefix(CONVERSATION).map(str::parse) {
                Some(Ok(id)) => Self::Conversation(id),
                _ => Self::Agent(name.to_owned()),
            },
            Some(("tool", name)) => SkillName::parse(name).map_or_else(|_| person(), Self::Tool),
            Some(("policy", "auto-safe")) => Self::Policy(PolicyRule::AutoSafe),
            Some(("policy", "own-folder")) => Self::Policy(PolicyRule::OwnFolder),
            Some(("team", name)) => Self::Teammate(name.to_owned()),
            None if text == "hook" => Self::Hook,
            None if text == "toolcrib" => Self::Toolcrib,
            _ => person(),
        }
    }

    pub fn is_agent(&self) -> bool {
        matches!(self, Self::Agent(_) | Self::Conversation(_))
    }

    /// Whether they count as one author. Toolcrib's own agent does, in all of its conversations.
    pub fn is_same_author(&self, other: &Self) -> bool {
        self == other || matches!((self, other), (Self::Conversation(_), Self::Conversation(_)))
    }

    /// The name without its kind.
    pub fn name(&self) -> String {
        let whole = self.to_string();
        whole.split_once(':').map_or(whole.as_str(), |(_, name)| name).to_owned()
    }

    /// How a decision is signed: a person by name alone, and any other with its kind.
    pub fn signature(&self) -> String {
        if let Self::Person(name) = self { name.clone() } else { self.to_string() }
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Person(name) => write!(f, "person:{name}"),
            Self::Agent(name) => write!(f, "agent:{name}"),
            Self::Conversation(id) => write!(f, "agent:{CONVERSATION}{id}"),
            Self::Tool(name) => write!(f, "tool:{name}"),
            Self::Hook => f.write_str("hook"),
            Self::Policy(rule) => write!(f, "policy:{}", rule.name()),
            Self::Teammate(name) => write!(f, "team:{name}"),
            Self::Toolcrib => f.write_str("toolcrib"),
        }
    }
}

#[test]
fn each_actor_reads_back_from_its_text_in_the_audit() {
    let cases = [
        (Actor::Person("ada".into()), "person:ada"),
        (Actor::agent("a:b"), "agent:a:b"),
        (Actor::Conversation(7), "agent:conversation 7"),
        (Actor::Tool(SkillName::parse("word-count").unwrap()), "tool:word-count"),
        (Actor::Hook, "hook"),
        (Actor::Policy(PolicyRule::AutoSafe), "policy:auto-safe"),
        (Actor::Policy(PolicyRule::OwnFolder), "policy:own-folder"),
        (Actor::Teammate("bo".into()), "team:bo"),
        (Actor::Toolcrib, "toolcrib"),
    ];
    for (actor, text) in cases {
        assert_eq!(actor.to_string(), text);
        assert_eq!(Actor::parse(text), actor);
        assert_eq!(Actor::parse(&actor.signature()), actor);
    }
}
