//! The tools of another MCP server. The caller keeps the connection; this holds it to the permissions and the time limit.

use toolcrib_format::{CallError, Effect, Upstream};

use crate::host::Host;
use crate::protocol::{self, Reply};
use crate::{Task, World, failed};

pub(crate) async fn run(host: &Host) -> Result<Reply, CallError> {
    let unreadable = |problem: toolcrib_format::Problem| failed(problem.to_string());
    let upstream = Upstream::of(&host.job.program.skill.bundle).map_err(unreadable)?;
    let needed = upstream.server.permissions().map_err(unreadable)?;
    if let Some(lacking) = needed.beyond(&host.job.permissions).first() {
        return Err(host.journal.deny(
            &lacking.value,
            format!("the server may not be used without {lacking}"),
            lacking,
        ));
    }
    needed.entries().iter().for_each(|entry| host.journal.allow(entry.kind, &entry.value, entry));
    let (Task::Call { function, args }, World::Real { .. }) = (&host.job.task, &host.job.world) else {
        host.journal.missing_fixture("another MCP server");
        return Err(failed("another MCP server is reached only by an approved tool's real call"));
    };
    if !upstream.is_read_only(function) {
        let tool = host.job.program.skill.name.served(function);
        host.job.permit(&Effect::Call { tool, args: args.clone().into(), effects: Vec::new() }).await?;
    }
    host.journal.effects.unseen("what the other server did");
    let answer = host.timed(host.job.services.upstream(&upstream, function, args), |_| {}).await??;
    protocol::reply(&serde_json::json!({"ok": answer}).to_string())
}
