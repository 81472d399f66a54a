//! The queue outside the window: the tray icon, the badge, and a notification for each new proposal.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tauri::menu::MenuBuilder;
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Manager};
use tauri_plugin_notification::NotificationExt;
use toolcrib_format::{ProposalId, ProposalState};
use toolcrib_workbench::Workbench;

use crate::{WINDOW, menu};

const TRAY: &str = "queue";

/// A desktop with no tray library makes this panic, and the window is of use without one.
pub fn add_tray(app: &AppHandle) {
    let tray =
        app.default_window_icon().cloned().into_iter().fold(TrayIconBuilder::with_id(TRAY), TrayIconBuilder::icon);
    if !catch_unwind(AssertUnwindSafe(|| tray.build(app))).is_ok_and(|built| built.is_ok()) {
        tracing::warn!("this desktop shows no tray icon");
    }
}

/// The revisions that were waiting at the last look.
#[derive(Default)]
pub struct Announcer(Option<HashSet<(ProposalId, u32)>>);

impl Announcer {
    pub fn update(&mut self, app: &AppHandle, workbench: &Workbench) {
        let (Ok(mut queue), Some(window)) = (
            workbench.reviews().proposals(&[ProposalState::Pending, ProposalState::NeedsCode]),
            app.get_webview_window(WINDOW),
        ) else {
            return;
        };
        queue.retain(|proposal| proposal.waits_for_reviewer);
        let before = self.0.replace(queue.iter().map(|proposal| (proposal.id, proposal.revision)).collect());
        if before.as_ref().map(HashSet::len) != Some(queue.len()) {
            let _ = window.set_badge_count(Some(queue.len() as i64).filter(|count| *count > 0));
            let _ = show_count(app, queue.len());
        }
        // Only names go into a notification: some desktops read its text as markup.
        let is_new = |id, revision| before.as_ref().is_some_and(|before| !before.contains(&(id, revision)));
        let arrived: Vec<&str> = queue
            .iter()
            .filter(|proposal| is_new(proposal.id, proposal.revision))
            .map(|proposal| proposal.tool.as_str())
            .take(5)
            .collect();
        if !arrived.is_empty() && !window.is_focused().unwrap_or(false) {
            let _ = app.notification().builder().title("Ready for review").body(arrived.join(", ")).show();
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

fn show_count(app: &AppHandle, count: usize) -> tauri::Result<()> {
    let Some(tray) = app.tray_by_id(TRAY) else { return Ok(()) };
    let words = if count == 0 { "Nothing to review".to_owned() } else { format!("{count} to review") };
    tray.set_menu(Some(
        MenuBuilder::new(app).text(menu::REVIEW, &words).separator().text(menu::QUIT, "Quit Toolcrib").build()?,
    ))?;
    tray.set_title(Some(if count == 0 { String::new() } else { count.to_string() }))?;
    tray.set_tooltip(Some(format!("Toolcrib: {words}")))
}
