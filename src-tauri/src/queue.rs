//! The queue outside the window: the tray icon, the badge, and a notification for each new proposal and held call.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tauri::menu::MenuBuilder;
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Emitter, Manager};
use tauri_plugin_notification::NotificationExt;
use toolcrib_format::{ProposalId, ProposalState};
use toolcrib_workbench::Workbench;

use crate::{WINDOW, bring_forward, menu};

const TRAY: &str = "queue";
/// The key under which a notification carries the address of its screen.
const ADDRESS: &str = "address";

/// A desktop with no tray library makes this panic, and the window is of use without one.
pub fn add_tray(app: &AppHandle) {
    let tray =
        app.default_window_icon().cloned().into_iter().fold(TrayIconBuilder::with_id(TRAY), TrayIconBuilder::icon);
    if !catch_unwind(AssertUnwindSafe(|| tray.build(app))).is_ok_and(|built| built.is_ok()) {
        tracing::warn!("this desktop shows no tray icon");
    }
}

/// What was waiting at the last look.
#[derive(Default)]
pub struct Announcer(Option<Waiting>);

struct Waiting {
    revisions: HashSet<(ProposalId, u32)>,
    calls: HashSet<i64>,
}

/// Has a click on a notification bring the window forward, and open what the notification is about.
pub fn open_on_click(app: &AppHandle) {
    let handle = app.clone();
    let listening = app.notification().on_action(move |click| {
        bring_forward(&handle);
        if let Some(address) = click.notification().and_then(|clicked| clicked.extra().get(ADDRESS)) {
            let _ = handle.emit_to(WINDOW, "open", address);
        }
    });
    if let Err(error) = listening {
        tracing::warn!("a click on a notification will open nothing: {error}");
    }
}

/// Shows one notification for the arrivals, each a tool's name and an id on `screen`. A click opens the first.
///
/// Only names go into a notification: some desktops read its text as markup.
fn notify<'a>(app: &AppHandle, title: &str, screen: &str, arrivals: impl Iterator<Item = (&'a str, i64)>) {
    let (names, ids): (Vec<&str>, Vec<i64>) = arrivals.take(5).unzip();
    if let Some(id) = ids.first() {
        let notification = app.notification().builder().title(title).body(names.join(", "));
        let _ = notification.extra(ADDRESS, format!("#/{screen}/{id}")).show();
    }
}

impl Announcer {
    pub fn update(&mut self, app: &AppHandle, workbench: &Workbench) {
        let (Ok(mut queue), Ok(held), Some(window)) = (
            workbench.reviews().proposals(&[ProposalState::Pending, ProposalState::NeedsCode]),
            workbench.authority().and_then(|person| workbench.library().held(person)),
            app.get_webview_window(WINDOW),
        ) else {
            return;
        };
        queue.retain(|proposal| proposal.waits_for_reviewer);
        let before = self.0.replace(Waiting {
            revisions: queue.iter().map(|proposal| (proposal.id, proposal.revision)).collect(),
            calls: held.iter().map(|call| call.id).collect(),
        });
        if before.as_ref().map(|before| (before.revisions.len(), before.calls.len())) != Some((queue.len(), held.len()))
        {
            let _ = window.set_badge_count(Some((queue.len() + held.len()) as i64).filter(|count| *count > 0));
            let _ = show_count(app, queue.len(), held.len());
        }
        if let Some(before) = before.filter(|_| !window.is_focused().unwrap_or(false)) {
            let arrived = queue.iter().filter(|proposal| !before.revisions.contains(&(proposal.id, proposal.revision)));
            notify(app, "Ready for review", "review", arrived.map(|proposal| (proposal.tool.as_str(), proposal.id.0)));
            let asking = held.iter().filter(|call| !before.calls.contains(&call.id));
            notify(app, "A call waits for your answer", "held", asking.map(|call| (call.tool.as_str(), call.id)));
        }
    }
}

/// An agent's notice. Linux desktops read the text as markup.
pub fn pass_on(app: &AppHandle, text: &str) {
    let escaped = || text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    if !text.is_empty() {
        let body = if cfg!(target_os = "linux") { escaped() } else { text.to_owned() };
        let _ = app.notification().builder().title("From an agent").body(body).show();
    }
}

fn show_count(app: &AppHandle, proposals: usize, held: usize) -> tauri::Result<()> {
    let Some(tray) = app.tray_by_id(TRAY) else { return Ok(()) };
    let mut words = if proposals == 0 { "Nothing to review".to_owned() } else { format!("{proposals} to review") };
    let mut items = MenuBuilder::new(app).text(menu::REVIEW, &words);
    if held > 0 {
        let waiting = toolcrib_library::count(held, "held call");
        items = items.text(menu::HELD, &waiting);
        words = if proposals == 0 { waiting } else { format!("{words}, {waiting}") };
    }
    tray.set_menu(Some(items.separator().text(menu::QUIT, "Quit Toolcrib").build()?))?;
    tray.set_title(Some(if proposals + held == 0 { String::new() } else { (proposals + held).to_string() }))?;
    tray.set_tooltip(Some(format!("Toolcrib: {words}")))
}
