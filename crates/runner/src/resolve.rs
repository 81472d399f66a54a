//! From a name to the function that runs. It is looked up for every call, so an approval in any process holds from the next on.

use std::sync::Arc;

use toolcrib_format::{CallName, Runtime};
use toolcrib_library::{Error, ErrorCode, Result, Rules};
use toolcrib_store::LiveTool;

use crate::{Loaded, Runner};

pub struct Resolved {
    pub tool: LiveTool,
    pub loaded: Arc<Loaded>,
    pub function: String,
    pub rules: Rules,
}

impl Runner {
    /// The live version of a tool that is enabled.
    pub fn enabled(&self, name: &str) -> Result<(LiveTool, Arc<Loaded>)> {
        match self.library.live(name)? {
            (skill, tool) if tool.enabled => self.load(&skill, &tool.digest).map(|loaded| (tool, loaded)),
            (skill, _) => Err(Error::new(ErrorCode::NotFound, format!("{name} is disabled"))
                .hint(format!("A person can run: toolcrib enable {skill}"))),
        }
    }

    /// An upstream server's skill, then the profile's own, then the library's. In a conversation, the built-in tools come before all.
    pub fn find_skill(&self, name: &str, rules: &Rules) -> Result<(LiveTool, Arc<Loaded>)> {
        let Ok(CallName { skill, .. }) = CallName::parse(name) else { return self.enabled(name) };
        let is_agent = self.library.scope().is_agent();
        let built_in = || {
            self.built_ins
                .find(self, &skill)
                .filter(|_| !self.library.scope().outside || rules.all(|profile| profile.serves(skill.as_str())))
        };
        if let Some(found) = self.library.scope().conversation.and_then(|_| built_in()) {
            return found;
        }
        if is_agent && skill.owner().is_some() {
            return Err(Error::new(ErrorCode::Refused, format!("{skill} is a profile's own"))
                .hint(format!("In that profile it is called {}.", skill.bare())));
        }
        let (own, shared) = self.library.read(|db| {
            let mut own = None;
            for name in rules.own_names(&skill) {
                own = own.or(db.live(&name)?.filter(|tool| tool.enabled).map(|tool| (name, tool)));
            }
            Ok((own, db.live(&skill)?.filter(|tool| tool.enabled)))
        })?;
        let shared = shared.map(|tool| self.load(&skill, &tool.digest).map(|loaded| (tool, loaded))).transpose()?;
        match (own, shared) {
            (own, Some(shared)) if own.is_none() || shared.1.program.skill.runtime() == Some(Runtime::Upstream) => {
                Ok(shared)
            }
            (Some((name, tool)), _) => self.load(&name, &tool.digest).map(|loaded| (tool, loaded)),
            _ => built_in().unwrap_or_else(|| self.enabled(name)),
        }
    }

    pub fn resolve(&self, name: &str) -> Result<Resolved> {
        self.resolve_at(name, 1)
    }

    /// `depth` is 0 for a call that no tool makes.
    pub(crate) fn resolve_at(&self, name: &str, depth: u32) -> Result<Resolved> {
        let rules = self.library.rules()?;
        let (tool, loaded) = self.find_skill(name, &rules)?;
        let skill = &loaded.program.skill;
        let wanted = CallName::parse(name).ok().and_then(|name| name.function);
        let served = || skill.functions().iter().find(|function| skill.name.served(&function.name) == name);
        let Some(function) = served().or_else(|| skill.function(wanted.as_deref())) else {
            let names: Vec<String> =
                skill.functions().iter().map(|function| skill.name.served(&function.name)).collect();
            let hint = match names.is_empty() {
                true => "It holds instructions only: read it.".to_owned(),
                false => format!("Its functions are: {}.", names.join(", ")),
            };
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("{name} names no function of the skill {}", skill.name),
            )
            .hint(hint));
        };
        let is_exempt = self.in_hook || loaded.built_in && skill.name.is("response");
        if !is_exempt
            && let Some(profile) = rules.forbidding(&[&skill.name.served(&function.name), skill.name.bare()], depth > 0)
        {
            return Err(Error::new(ErrorCode::Refused, format!("the profile {profile} does not allow {name}"))
                .hint(format!("A person can change `allow` and `deny` in profiles/{profile}/profile.yaml.")));
        }
        Ok(Resolved { function: function.name.clone(), tool, loaded: loaded.clone(), rules })
    }
}
