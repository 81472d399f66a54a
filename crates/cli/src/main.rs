//! The `toolcrib` command. Each command parses, calls the workbench and renders; none holds a rule of the product.

mod arguments;
mod commands;
mod input;
mod output;
mod render;
mod web;

use std::process::ExitCode;

use arguments::Arguments;

use output::{Output, Report};
use toolcrib_library::Error;
use tracing_subscriber::EnvFilter;

fn main() -> ExitCode {
    toolcrib_workbench::run_if_worker();
    let arguments = match Arguments::read() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() && std::env::args_os().any(|word| word == "--json") => {
            let message = error.to_string();
            output::print(
                &serde_json::json!({
                    "error": {"code": "USAGE", "message": message.trim_start_matches("error: ").trim_end()},
                })
                .to_string(),
            );
            return ExitCode::from(2);
        }
        Err(error) => error.exit(),
    };
    let filter =
        EnvFilter::try_from_env("TOOLCRIB_LOG").unwrap_or_else(|_| EnvFilter::new("error,toolcrib=warn,rmcp=off"));
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .with_ansi(false)
        .without_time()
        .with_target(false)
        .init();

    let output = Output { json: arguments.json };
    let run = |runtime: tokio::runtime::Runtime| {
        // On a worker, whose stack is large enough for the parsers.
        let done = runtime.block_on(runtime.spawn(commands::run(arguments, output)));
        // Long enough for runs that are cut short to write their records.
        runtime.shutdown_timeout(std::time::Duration::from_millis(200));
        done?
    };
    output.finish(toolcrib_workbench::runtime().map_err(Error::from).and_then(run).unwrap_or_else(Report::from))
}
