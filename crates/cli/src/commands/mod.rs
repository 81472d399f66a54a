//! Sends each command to its handler.

mod access;
mod agent;
mod author;
mod check;
mod control;
mod demo;
mod discovery;
mod exchange;
mod knowledge;
mod library;
mod review;
mod serve;
mod setup;
mod sign_in;
mod team;

use std::io::IsTerminal;
use std::sync::OnceLock;
use std::time::Duration;

use clap::CommandFactory;
use toolcrib_library::{Actor, Error, Options, Result};
use toolcrib_workbench::Workbench;

use crate::arguments::{Arguments, AuthorCommand, Command};
use crate::output::{Output, Report, remark};

pub async fn run(arguments: Arguments, output: Output) -> Result<Report> {
    let opened = OnceLock::new();
    let report = dispatch(arguments, output, &opened).await;
    if let Some(workbench) = opened.get() {
        workbench.upstreams().close_upstreams().await;
    }
    report
}

async fn dispatch(arguments: Arguments, output: Output, opened: &OnceLock<Workbench>) -> Result<Report> {
    let is_harmless = arguments.command.is_harmless();
    let open_quietly = |options| {
        let workbench = Workbench::open(options)?;
        if !is_harmless {
            workbench.authority()?;
        }
        Ok::<_, Error>(opened.get_or_init(|| workbench).clone())
    };
    let open =
        |options| open_quietly(options).inspect(|workbench| drop(tokio::spawn(explain_waits(workbench.clone()))));
    let names_project = arguments.project.is_some();
    let options = Options {
        home: arguments.home,
        project: arguments.project,
        profile: arguments.profile,
        shell_agent: Actor::shell_agent(),
    };
    match arguments.command {
        Command::Demo { keep: false } => demo::tour(output).await,
        Command::Demo { keep: true } => demo::fill(&open(options)?).await,
        Command::Review(command) => review::run(&open(options)?, command, output).await,
        Command::Control(command) => control::run(&open(options)?, command, output),
        Command::Library(command) => library::run(&open(options)?, command, output).await,
        Command::Discovery(command) => discovery::run(&open(options)?, command, output).await,
        Command::Knowledge(command) => knowledge::run(&open(options)?, command, output).await,
        Command::Author(AuthorCommand::Check(checking)) if check::needs_no_library(&checking) => {
            check::tree(checking, options.project).await
        }
        Command::Author(command) => author::run(&open(options)?, command, output).await,
        Command::Setup(command) => setup::run(&open(options)?, command, names_project, output).await,
        Command::Ui { port } => crate::web::serve(open(options)?, port, output).await.map(|()| Report::default()),
        Command::Exchange(command) => exchange::run(&open(options)?, command).await,
        Command::Team(command) => team::run(&open(options)?, command, output).await,
        Command::Agent(command) => agent::run(&open(options)?, command, output).await,
        Command::Access(command) => {
            access::run(&open(Options { profile: None, ..options.clone() })?, command, options.profile, output)
        }
        Command::Serve(serving) => {
            serve::run(&open_quietly(options)?, serving, output).await.map(|()| Report::default())
        }
        Command::Restore { file } => Workbench::restore(options, &file).map(|restored| setup::restored(&restored)),
        Command::Man { dir } => {
            std::fs::create_dir_all(&dir)
                .and_then(|()| clap_mangen::generate_to(Arguments::command(), &dir))
                .map_err(Error::at(&dir))?;
            Ok(Report::path(dir))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "toolcrib", &mut script);
            let script = String::from_utf8_lossy(&script);
            Ok(Report::new(&script, script.clone()))
        }
    }
}

/// Says why a first run is slow: at a terminal on one line that is redrawn, and elsewhere only of a download, once.
async fn explain_waits(workbench: Workbench) {
    let (is_terminal, mut said) = (std::io::stderr().is_terminal(), false);
    loop {
        tokio::time::sleep(Duration::from_millis(300)).await;
        let status = workbench.search().search_status();
        let line = match (status.download, status.indexing) {
            (Some((done, all)), _) => format!(
                "Downloading the search model, once: {} of {} MB",
                done >> 20,
                all.map_or("?".to_owned(), |all| (all >> 20).to_string())
            ),
            (_, Some(left)) if is_terminal => format!("Indexing: {left} to go"),
            _ if is_terminal && workbench.compiling() => {
                "Compiling the sandbox's interpreter for this machine, once".to_owned()
            }
            _ => continue,
        };
        if is_terminal {
            // What is printed next starts on a line of its own, and this one is written over while it is the last.
            eprintln!("{}\x1b[2K{line}", if said { "\x1b[1A" } else { "" });
        } else if !said {
            remark(&line);
        }
        said = true;
    }
}
