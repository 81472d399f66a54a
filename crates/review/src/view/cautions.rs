//! What a reviewer should know of a tool that its permissions do not say by themselves.

use toolcrib_format::credentials::{is_credential, is_git_hook};
use toolcrib_format::{Runtime, Skill, SkillName, Upstream};
use toolcrib_library::{Result, effective_permissions};

use crate::Reviews;

impl Reviews {
    pub(crate) fn cautions(&self, skill: &Skill) -> Result<Vec<String>> {
        let overrides =
            self.library().read(|db| Ok(db.live(&skill.name)?))?.map(|live| live.overrides).unwrap_or_default();
        let (permissions, sandbox) = (effective_permissions(&skill.permissions(), &overrides), &self.runner.sandbox());
        let granted: Vec<String> = overrides.granted.iter().map(ToString::to_string).collect();
        let mut cautions = Vec::from_iter(
            (!granted.is_empty())
                .then(|| format!("It also keeps what this library granted to the tool: {}.", granted.join(", "))),
        );
        for revoked in overrides.revoked.iter().filter(|revoked| !skill.permissions().entries().contains(revoked)) {
            if skill.permissions().entries().iter().any(|entry| entry.kind == revoked.kind) {
                cautions.push(format!(
                    "This library took {revoked} from the tool. That does not hold back what it now asks for instead."
                ));
            }
        }
        if skill.runtime() == Some(Runtime::Upstream) {
            let server = Upstream::of(&skill.bundle).map(|upstream| upstream.server).unwrap_or_default();
            cautions.push(match server.url {
                Some(url) => format!("The arguments of each call go to {url}, whose code Toolcrib cannot see."),
                None => format!(
                    "It starts `{}` with all of your rights. That program is neither checked nor confined.",
                    server.shown()
                ),
            });
        } else if permissions.native {
            cautions.push(match sandbox.cannot_confine() {
                Some(why) if overrides.unconfined => format!(
                    "Once approved, it runs as a process with all of your rights, because {why} and you allowed \
                    this tool that. None of its code has been run or tested."
                ),
                Some(why) => format!(
                    "It will not run here, because {why}, unless you then allow it all of your \
                    rights. None of its code has been run or tested."
                ),
                None => "It runs as a process on this machine, outside the WebAssembly sandbox. The kernel confines \
                    it to its permissions."
                    .to_owned(),
            });
        }
        if let Some(why) = sandbox.cannot_stage(skill, &permissions, &self.runner.real_world(false)?) {
            cautions.push(format!(
                "Its writes are not staged, because {why}. A call that fails can leave files half written, and none \
                 can be reverted."
            ));
        } else if !permissions.write.is_empty() && toolcrib_sandbox::uses_database(skill) {
            cautions.push(
                "It uses SQLite. What it commits to a database stays even if the call then fails, and cannot be \
                 reverted."
                    .to_owned(),
            );
        }
        let named = permissions.folders().map(|rule| rule.as_str());
        for path in named.filter(|path| is_credential(path) || is_git_hook(path)) {
            let what = if is_credential(path) { "may hold credentials" } else { "decides what git runs" };
            cautions.push(format!("It names {path}, which {what}. A folder's grant would leave that closed."));
        }
        let has_folders = !permissions.read.is_empty() || !permissions.write.is_empty();
        for address in &permissions.tcp {
            cautions.push(format!(
                "It can open a connection to {address}. Toolcrib cannot see inside such a connection, so no effect \
                 shows what is sent."
            ));
        }
        for name in &permissions.reveal {
            cautions.push(format!(
                "It gets the real value of {name}, and could disclose it: in another form, no mask would catch it. \
                 The checks gave it a dummy."
            ));
        }
        if has_folders && !(permissions.net.is_empty() && permissions.tcp.is_empty()) {
            cautions.push("It can both read files and reach the network, so it could send what it reads.".to_owned());
        }
        for name in &permissions.tools {
            match self.library().live(name) {
                Ok((callee, tool)) => {
                    let theirs = effective_permissions(
                        &self.runner.load(&callee, &tool.digest)?.program.skill.permissions(),
                        &tool.overrides,
                    )
                    .entries();
                    let theirs: Vec<String> = theirs.iter().map(ToString::to_string).collect();
                    cautions.extend(
                        (!theirs.is_empty())
                            .then(|| format!("Through {name} it also has the use of: {}.", theirs.join(", "))),
                    );
                }
                Err(_) => cautions.push(format!(
                    "It may call {name}, which is not in the library: that covers whatever later takes the name."
                )),
            }
        }
        if permissions.model {
            cautions.push("What it asks the model goes to that model's provider, at your cost.".to_owned());
        }
        if permissions.history {
            cautions.push("It can read the whole conversation that it is called in.".to_owned());
        }
        if let Some(profile) = skill.name.owner() {
            let hides =
                SkillName::parse(skill.name.bare()).is_ok_and(|bare| self.library().live(bare.as_str()).is_ok());
            cautions.push(format!(
                "It is the profile {profile}'s own{}.",
                if hides { ", and there it hides the library's tool of the same name" } else { "" }
            ));
        } else if self.runner.built_ins().find(&self.runner, &skill.name).is_some() {
            cautions.push(
                "The agent has a built-in tool of this name, which hides this one in its conversations.".to_owned(),
            );
        }
        cautions.extend(self.library().hooked_by(&skill.name).iter().map(|profile| {
            format!("It is a hook of the profile {profile}: it sees, and can change, every call made there.")
        }));
        Ok(cautions)
    }
}
