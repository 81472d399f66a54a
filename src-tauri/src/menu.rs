//! The menu bar. An item's id goes to the page, which does what it names.

use tauri::menu::{AboutMetadata, Menu, MenuEvent, MenuItem, SubmenuBuilder};
use tauri::{AppHandle, Emitter, Wry};
use tauri_plugin_opener::OpenerExt;

use crate::{WINDOW, bring_forward};

pub const QUIT: &str = "quit";
const LOG: &str = "log";
pub const REVIEW: &str = "go:review";
pub const HELD: &str = "go:held";

pub fn bar(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let item =
        |id: &str, text: &str, keys: &str| MenuItem::with_id(app, id, text, true, Some(format!("CmdOrCtrl+{keys}")));
    let about = AboutMetadata {
        name: Some("Toolcrib".to_owned()),
        version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        license: Some(env!("CARGO_PKG_LICENSE").to_owned()),
        ..AboutMetadata::default()
    };
    let mut file = SubmenuBuilder::new(app, "&File").item(&item("new-tool", "New Tool…", "N")?).item(&item(
        "propose-folder",
        "Propose a Folder…",
        "O",
    )?);
    let mut go = SubmenuBuilder::new(app, "&Go").text("palette", "Command Palette").separator();
    for (number, screen) in (1..).zip(["Review", "Library", "Gaps", "Knowledge", "Agent", "Runs", "Audit", "Settings"])
    {
        go = go.item(&item(&format!("go:{}", screen.to_lowercase()), screen, &number.to_string())?);
    }
    go = go.separator().text(HELD, "Held Calls");
    let edit = SubmenuBuilder::new(app, "&Edit").undo().redo().separator().cut().copy().paste().select_all();
    let mut help = SubmenuBuilder::new(app, "&Help").text("shortcuts", "Keyboard Shortcuts").text(LOG, "Open the Log");
    let menu = Menu::new(app)?;
    if cfg!(target_os = "macos") {
        menu.append(
            &SubmenuBuilder::new(app, "Toolcrib")
                .about(Some(about))
                .separator()
                .hide()
                .hide_others()
                .separator()
                .quit()
                .build()?,
        )?;
    } else {
        file = file.separator().item(&item(QUIT, "Quit", "Q")?);
        help = help.about(Some(about));
    }
    [file, edit, go, help].into_iter().try_for_each(|submenu| menu.append(&submenu.build()?))?;
    Ok(menu)
}

/// For the menu bar and the tray's menu alike.
pub fn chosen(app: &AppHandle, event: MenuEvent) {
    if event.id() == QUIT {
        return app.exit(0);
    }
    if event.id() == LOG {
        if let Err(error) = open_log(app) {
            tracing::warn!("the log cannot be opened: {error}");
        }
        return;
    }
    bring_forward(app);
    let _ = app.emit_to(WINDOW, "menu", event.id().as_ref());
}

fn open_log(app: &AppHandle) -> Result<(), Box<dyn std::error::Error>> {
    Ok(app.opener().open_path(crate::logging::folder(app)?.to_string_lossy(), None::<&str>)?)
}
