//! Adds Toolcrib to an MCP client's settings, and leaves the rest of its file as it was.

mod edit;

use std::path::{Path, PathBuf};

use serde::Serialize;
use toolcrib_format::{Places, nearest};
use toolcrib_library::{Authority, Error, ErrorCode, ItemOutcome, Library, Result, replace_file};
use ts_rs::TS;

use self::edit::{edited, read_text};

const SERVER: &str = "toolcrib";

#[derive(Clone, Copy, Debug, Default)]
pub struct Connecting {
    /// Use the project's settings, not the user's.
    pub project: bool,
    /// Say what the file would hold, and write nothing.
    pub dry_run: bool,
    pub remove: bool,
}

struct Client {
    id: &'static str,
    name: &'static str,
    /// The folder that `file` starts from.
    base: fn() -> Option<PathBuf>,
    file: &'static str,
    project_file: Option<&'static str>,
    /// The table that holds the servers.
    key: &'static str,
}

const CLIENTS: [Client; 7] = [
    Client {
        id: "claude-code",
        name: "Claude Code",
        base: dirs::home_dir,
        file: ".claude.json",
        project_file: Some(".mcp.json"),
        key: "mcpServers",
    },
    Client {
        id: "claude-desktop",
        name: "Claude Desktop",
        base: dirs::config_dir,
        file: "Claude/claude_desktop_config.json",
        project_file: None,
        key: "mcpServers",
    },
    Client {
        id: "cursor",
        name: "Cursor",
        base: dirs::home_dir,
        file: ".cursor/mcp.json",
        project_file: Some(".cursor/mcp.json"),
        key: "mcpServers",
    },
    Client {
        id: "vscode",
        name: "VS Code",
        base: dirs::config_dir,
        file: "Code/User/mcp.json",
        project_file: Some(".vscode/mcp.json"),
        key: "servers",
    },
    Client {
        id: "gemini",
        name: "Gemini CLI",
        base: dirs::home_dir,
        file: ".gemini/settings.json",
        project_file: Some(".gemini/settings.json"),
        key: "mcpServers",
    },
    Client {
        id: "codex",
        name: "Codex",
        base: dirs::home_dir,
        file: ".codex/config.toml",
        project_file: Some(".codex/config.toml"),
        key: "mcp_servers",
    },
    Client {
        id: "zed",
        name: "Zed",
        base: zed_base,
        file: "zed/settings.json",
        project_file: Some(".zed/settings.json"),
        key: "context_servers",
    },
];

fn zed_base() -> Option<PathBuf> {
    if cfg!(target_os = "macos") { Some(dirs::home_dir()?.join(".config")) } else { dirs::config_dir() }
}

impl Client {
    /// Two clients let a variable move their file.
    fn user_file(&self) -> Option<PathBuf> {
        let moved = |variable: &str| std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = match self.id {
            "claude-code" => moved("CLAUDE_CONFIG_DIR"),
            "codex" => moved("CODEX_HOME"),
            _ => None,
        };
        match folder {
            Some(folder) => Some(folder.join(Path::new(self.file).file_name()?)),
            None => Some((self.base)()?.join(self.file)),
        }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ClientStatus {
    pub id: String,
    pub name: String,
    pub settings_file: String,
    /// Its settings file or folder is on this machine.
    pub detected: bool,
    pub connected: bool,
    /// Why its settings cannot be read.
    pub problem: Option<String>,
}

/// Edits MCP clients' settings.
#[derive(Clone)]
pub struct Clients {
    pub(crate) library: Library,
}

impl Clients {
    /// The command line's own file lies beside the window's.
    fn serve_command(&self) -> Result<(String, Vec<String>)> {
        let program = std::env::current_exe()?.with_file_name(format!("toolcrib{}", std::env::consts::EXE_SUFFIX));
        let mut args = ["serve", "--home", &self.library.home().path().to_string_lossy()].map(str::to_owned).to_vec();
        args.extend(
            self.library
                .scope()
                .profiles
                .first()
                .into_iter()
                .flat_map(|name| ["--profile".to_owned(), name.to_string()]),
        );
        Ok((program.display().to_string(), args))
    }

    pub fn statuses(&self) -> Vec<ClientStatus> {
        let status = |client: &Client| {
            let base = (client.base)()?;
            let path = client.user_file()?;
            let is_set = |text: String| Ok(edited(&path, &text, client.key, Some(&self.serve_command()?))? == text);
            let connected: Result<bool> = read_text(&path).and_then(is_set);
            Some(ClientStatus {
                id: client.id.to_owned(),
                name: client.name.to_owned(),
                settings_file: path.display().to_string(),
                detected: path.exists() || path.parent().is_some_and(|folder| folder != base && folder.exists()),
                connected: connected.as_ref().is_ok_and(|connected| *connected),
                problem: connected.err().map(|error| error.message),
            })
        };
        CLIENTS.iter().filter_map(status).collect()
    }

    /// One client whose file is broken does not stop the others.
    /// With no `authority`, it is a dry run.
    pub fn connect(&self, authority: Option<&Authority>, clients: &[String], mut how: Connecting) -> Vec<ItemOutcome> {
        how.dry_run |= authority.is_none();
        clients.iter().map(|id| ItemOutcome::of(id.clone(), self.connect_one(id, how))).collect()
    }

    fn connect_one(&self, id: &str, how: Connecting) -> Result<String> {
        let ids = CLIENTS.map(|client| client.id);
        let client =
            CLIENTS.iter().find(|client| client.id == id.to_lowercase().replace(['_', ' '], "-")).ok_or_else(|| {
                let hint = nearest(id, ids)
                    .first()
                    .map_or(format!("The clients are: {}.", ids.join(", ")), |near| format!("Did you mean {near}?"));
                Error::new(ErrorCode::NotFound, format!("{id:?} is not a client that Toolcrib knows")).hint(hint)
            })?;
        let path = match how.project {
            true => client.project_file.map(|file| Places::on_host(&self.library.places().project).join(file)),
            false => client.user_file(),
        };
        let path =
            path.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("{} has no such settings file", client.name)))?;
        let mount = std::env::var_os("APPIMAGE").and(std::env::var_os("APPDIR"));
        if !how.remove && mount.is_some_and(|mount| std::env::current_exe().is_ok_and(|own| own.starts_with(mount))) {
            return Err(Error::new(ErrorCode::Unavailable, "an AppImage's programs are gone once its window closes")
                .hint("Unpack it with --appimage-extract, and run usr/bin/toolcrib connect from there."));
        }
        let (before, command) = (read_text(&path)?, self.serve_command()?);
        let after = edited(&path, &before, client.key, (!how.remove).then_some(&command))?;
        if !how.remove && !how.dry_run {
            self.library.mark_served()?;
        }
        if after == before {
            return Ok(format!("{} was as it should be", path.display()));
        }
        if how.dry_run {
            return Ok(format!(
                "{} would change:\n{}",
                path.display(),
                similar::TextDiff::from_lines(&before, &after).unified_diff()
            ));
        }
        if path.exists() {
            replace_file(&path.with_added_extension("toolcrib-backup"), before.as_bytes(), true)?;
        }
        replace_file(&path, after.as_bytes(), true)?;
        self.library.write(|tx| Ok(tx.changed(toolcrib_format::ChangeKind::Settings, "clients")?))?;
        Ok(format!(
            "{} {}. Restart {} for it to notice.",
            if how.remove { "Removed from" } else { "Added to" },
            path.display(),
            client.name
        ))
    }
}
