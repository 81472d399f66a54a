//! All that the page can ask of the desktop.

use std::path::PathBuf;

use tauri::ipc::Response;
use tauri::{AppHandle, State, Url, WebviewWindow};
use tauri_plugin_dialog::DialogExt;
use tauri_plugin_opener::OpenerExt;
use tokio::task::spawn_blocking;
use toolcrib_workbench::{Error, ErrorCode, Result, Workbench};

fn refused(why: impl ToString) -> Error {
    Error::new(ErrorCode::Refused, why.to_string())
}

/// The JSON goes both ways as text, since the webview's own reader rounds large integers.
#[tauri::command]
pub async fn api(workbench: State<'_, Workbench>, method: String, params: String) -> Result<Response> {
    let answer = toolcrib_workbench::api::dispatch(&workbench, &method, serde_json::from_str(&params)?).await?;
    Ok(Response::new(answer.into_bytes()))
}

#[tauri::command]
pub async fn pick_folder(window: WebviewWindow) -> Result<Option<PathBuf>> {
    let picked = spawn_blocking(move || window.dialog().file().set_parent(&window).blocking_pick_folder()).await?;
    picked.map(|folder| folder.into_path().map_err(refused)).transpose()
}

/// The person chooses the file, so the page cannot. Answers with its path.
#[tauri::command]
pub async fn save_text(window: WebviewWindow, name: String, text: String) -> Result<Option<PathBuf>> {
    let picked =
        spawn_blocking(move || window.dialog().file().set_parent(&window).set_file_name(name).blocking_save_file())
            .await?;
    let Some(path) = picked.map(|file| file.into_path().map_err(refused)).transpose()? else { return Ok(None) };
    tokio::fs::write(&path, text).await.map_err(Error::at(&path))?;
    Ok(Some(path))
}

#[tauri::command]
pub async fn open_link(app: AppHandle, url: String) -> Result<()> {
    let url = Url::parse(&url).ok().filter(|url| ["http", "https", "mailto"].contains(&url.scheme()));
    app.opener()
        .open_url(url.ok_or_else(|| refused("only web and mail addresses are opened"))?, None::<&str>)
        .map_err(refused)
}

#[tauri::command]
pub async fn open_folder(app: AppHandle, path: PathBuf) -> Result<()> {
    // Opening a file, or on macOS a folder with an extension, could run it.
    if !path.is_dir() || cfg!(target_os = "macos") && path.extension().is_some() {
        return Err(refused(format!("{} is not a plain folder", path.display())));
    }
    app.opener().open_path(path.to_string_lossy(), None::<&str>).map_err(refused)
}
