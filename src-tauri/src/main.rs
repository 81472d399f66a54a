//! The Toolcrib window. It passes the page's requests to the workbench, and holds no rule of the product.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod logging;
mod menu;
mod queue;
#[cfg(target_os = "linux")]
mod rendering;

use std::path::PathBuf;

use clap::Parser;
use tauri::{App, AppHandle, Emitter, Manager, WebviewUrl, WebviewWindowBuilder};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};
use tokio::sync::broadcast::error::RecvError;
use toolcrib_format::{Change, ChangeKind};
use toolcrib_library::{Options, Result};
use toolcrib_system::RealPath;
use toolcrib_workbench::Workbench;

const WINDOW: &str = "main";

/// Review, test and approve the tools that AI agents write.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The library's folder [default: TOOLCRIB_HOME, else the platform's data folder]
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// The folder that $PROJECT stands for [default: the working folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

/// There is one window, whichever library a second start names.
fn started_again(app: &AppHandle, words: Vec<String>, folder: String) {
    bring_forward(app);
    let asked = Arguments::try_parse_from(words).ok().and_then(|arguments| arguments.home);
    if let (Some(asked), Some(open)) = (asked, app.try_state::<Workbench>())
        && PathBuf::from(folder).join(&asked).real_path().ok().as_deref() != Some(open.library().home().path())
    {
        let message = format!(
            "This window shows {}. Quit it to open {}.",
            open.library().home().path().display(),
            asked.display()
        );
        app.dialog().message(message).title("Toolcrib is already open").show(|_| {});
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    toolcrib_workbench::run_if_worker();
    let Arguments { home, project } = Arguments::parse();
    #[cfg(target_os = "linux")]
    rendering::avoid_emulated_gpu();

    let runtime = toolcrib_workbench::runtime()?;
    tauri::async_runtime::set(runtime.handle().clone());
    let tasks = runtime.handle().clone();

    tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(started_again))
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_opener::Builder::new().open_js_links_on_click(false).build())
        .invoke_handler(tauri::generate_handler![
            commands::api,
            commands::pick_folder,
            commands::save_text,
            commands::open_link,
            commands::open_folder
        ])
        .on_menu_event(menu::chosen)
        .setup(move |app| {
            logging::start(app.handle());
            match Workbench::open(Options { home, project, ..Options::default() }) {
                Ok(workbench) => {
                    // The first proposal on the screen needs the search index, which is built while WebKit starts.
                    let warming = workbench.clone();
                    tasks.spawn(async move { warming.warm_up() });
                    match open_window(app, &workbench) {
                        Ok(()) => drop(tasks.spawn(follow(app.handle().clone(), workbench))),
                        Err(error) => give_up(app.handle(), "Toolcrib cannot open its window", &error),
                    }
                }
                Err(error) => give_up(app.handle(), "Toolcrib cannot open its library", &error),
            }
            Ok(())
        })
        .run(tauri::generate_context!())?;
    Ok(())
}

/// A program that was started from its icon has no console, so the cause goes to a dialog and to the log.
fn give_up(app: &AppHandle, title: &str, cause: &dyn std::error::Error) {
    tracing::error!("{title}: {cause}");
    let (dialog, app) = (app.dialog().message(cause.to_string()), app.clone());
    dialog.title(title).kind(MessageDialogKind::Error).show(move |_| app.exit(1));
}

fn open_window(app: &App, workbench: &Workbench) -> tauri::Result<()> {
    app.manage(workbench.clone());
    app.set_menu(menu::bar(app.handle())?)?;
    WebviewWindowBuilder::new(app, WINDOW, WebviewUrl::default())
        .title("Toolcrib")
        .inner_size(1280.0, 840.0)
        .min_inner_size(900.0, 600.0)
        // This window can approve, so it never shows another page.
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"))
        .build()?;
    queue::add_tray(app.handle());
    queue::open_on_click(app.handle());
    Ok(())
}

fn bring_forward(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(WINDOW) {
        let _ = window.unminimize().and_then(|()| window.show()).and_then(|()| window.set_focus());
    }
}

/// Passes on what any process writes, to the page and to the tray.
async fn follow(app: AppHandle, workbench: Workbench) {
    let mut changes = workbench.library().changes();
    workbench.start_background();
    let mut queue = queue::Announcer::default();
    queue.update(&app, &workbench);
    loop {
        let batch = match changes.recv().await {
            Ok(batch) => batch,
            Err(RecvError::Lagged(_)) => Change::anything(),
            Err(RecvError::Closed) => return,
        };
        let _ = app.emit_to(WINDOW, "changes", &batch);
        batch
            .iter()
            .filter(|change| change.kind == ChangeKind::Notice)
            .for_each(|notice| queue::pass_on(&app, &notice.key));
        if batch.iter().any(|change| matches!(change.kind, ChangeKind::Proposal | ChangeKind::Held)) {
            queue.update(&app, &workbench);
        }
    }
}
