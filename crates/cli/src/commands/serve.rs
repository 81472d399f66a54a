//! MCP, for agents.

use serde_json::json;
use toolcrib_library::Result;
use toolcrib_mcp::HttpServer;
use toolcrib_workbench::Workbench;

use crate::arguments::Serving;
use crate::output::{Output, Report};

/// A signal ends it in order, so that the programs that it started end too.
pub async fn run(workbench: &Workbench, serving: Serving, output: Output) -> Result<()> {
    tokio::select! {
        served = serve(workbench, serving, output) => served,
        Ok(()) = tokio::signal::ctrl_c() => Ok(()),
        Some(()) = terminated() => Ok(()),
    }
}

async fn terminated() -> Option<()> {
    #[cfg(unix)]
    return tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()).ok()?.recv().await;
    #[cfg(not(unix))]
    None
}

/// Each call frees about a megabyte, which glibc would give back to the system and then fault in again.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the standard library cannot tune the allocator")]
fn keep_freed_memory() {
    for (setting, bytes) in [(libc::M_TRIM_THRESHOLD, 4 << 20), (libc::M_MMAP_THRESHOLD, 2 << 20)] {
        // SAFETY: it takes two numbers, and sets them under the allocator's own lock.
        unsafe { libc::mallopt(setting, bytes) };
    }
}

async fn serve(workbench: &Workbench, serving: Serving, output: Output) -> Result<()> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    keep_freed_memory();
    workbench.library().mark_served()?;
    serving.config.iter().try_for_each(|file| workbench.follow_context(file))?;
    workbench.start_background();
    let desk = workbench.agent_desk();
    let options = toolcrib_mcp::Options { fixed_only: serving.fixed_only, chat: workbench.chat_answers() };
    let Some(address) = serving.http else { return Ok(toolcrib_mcp::serve_stdio(desk, options).await?) };
    let server = HttpServer::bind(desk, &address, serving.allow_origin, options, serving.no_token).await?;
    let first_token =
        if serving.no_token { None } else { workbench.library().add_first_token(workbench.authority().ok())? };
    let who = match &first_token {
        Some(new) => format!(
            "Clients send this token as `Authorization: Bearer TOKEN`. Copy it now: only its digest is kept.\n{}\n",
            new.token
        ),
        None if serving.no_token => "Any program on this machine can call it. ".to_owned(),
        None if workbench.library().tokens()?.is_empty() => {
            "It needs a token, and has none. Make one with: toolcrib token add NAME\n".to_owned()
        }
        None => "It needs a token. ".to_owned(),
    };
    let url = server.url()?;
    let mut started = json!({"url": url});
    if let Some(new) = first_token {
        started["token"] = new.token.into();
    }
    output.show(&Report::new(started, format!("Serving MCP at {url}\n{who}Ctrl-C stops it.")));
    server.serve().await
}
