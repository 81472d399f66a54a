//! Adds Toolcrib to an MCP client's settings, and leaves the rest of its file as it was.

mod edit;
pub(crate) mod servers;

use std::path::{Path, PathBuf};

use serde::Serialize;
use toolcrib_format::{Places, nearest};
use toolcrib_library::{Authority, Error, ErrorCode, ItemOutcome, Library, Result, replace_file};
use ts_rs::TS;

use self::edit::{Command, edited, has_address, read_text};

const SERVER: &str = "toolcrib";

#[derive(Clone, Copy, Debug, Default)]
pub struct Connecting {
    /// The person named the project, so the server is to be started with it.
    pub names_project: bool,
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
    starts_in: StartsIn,
    /// What a person has to do before it uses the server, beside restarting it.
    to_do: &'static str,
}

/// Where a client starts a server of the user's settings.
#[derive(Clone, Copy, PartialEq)]
enum StartsIn {
    Project,
    /// Anywhere, but it puts the open folder in the place of `${workspaceFolder}`.
    Workspace,
    Anywhere,
}

const CLIENTS: [Client; 9] = [
    Client {
        id: "claude-code",
        name: "Claude Code",
        base: dirs::home_dir,
        file: ".claude.json",
        project_file: Some(".mcp.json"),
        key: "mcpServers",
        starts_in: StartsIn::Project,
        to_do: "",
    },
    Client {
        id: "claude-desktop",
        name: "Claude Desktop",
        base: dirs::config_dir,
        file: "Claude/claude_desktop_config.json",
        project_file: None,
        key: "mcpServers",
        starts_in: StartsIn::Anywhere,
        to_do: "",
    },
    Client {
        id: "cursor",
        name: "Cursor",
        base: dirs::home_dir,
        file: ".cursor/mcp.json",
        project_file: Some(".cursor/mcp.json"),
        key: "mcpServers",
        starts_in: StartsIn::Workspace,
        to_do: "Turn toolcrib on in its MCP settings.",
    },
    Client {
        id: "vscode",
        name: "VS Code",
        base: dirs::config_dir,
        file: "Code/User/mcp.json",
        project_file: Some(".vscode/mcp.json"),
        key: "servers",
        starts_in: StartsIn::Workspace,
        to_do: "Trust the server when it asks.",
    },
    Client {
        id: "gemini",
        name: "Gemini CLI",
        base: dirs::home_dir,
        file: ".gemini/settings.json",
        project_file: Some(".gemini/settings.json"),
        key: "mcpServers",
        starts_in: StartsIn::Project,
        to_do: "It starts servers only in a folder that you have trusted.",
    },
    Client {
        id: "codex",
        name: "Codex",
        base: dirs::home_dir,
        file: ".codex/config.toml",
        project_file: Some(".codex/config.toml"),
        key: "mcp_servers",
        starts_in: StartsIn::Project,
        to_do: "It reads a project's settings only in a folder that you have trusted.",
    },
    Client {
        id: "zed",
        name: "Zed",
        base: zed_base,
        file: "zed/settings.json",
        project_file: Some(".zed/settings.json"),
        key: "context_servers",
        starts_in: StartsIn::Project,
        to_do: "",
    },
    Client {
        id: "opencode",
        name: "opencode",
        base: xdg_config,
        file: "opencode/opencode.json",
        project_file: Some("opencode.json"),
        key: "mcp",
        starts_in: StartsIn::Project,
        to_do: "It never asks before a call, so mark risky tools with `toolcrib ask`.",
    },
    Client {
        id: "antigravity",
        name: "Antigravity",
        base: dirs::home_dir,
        file: ".gemini/config/mcp_config.json",
        project_file: None,
        key: "mcpServers",
        starts_in: StartsIn::Anywhere,
        to_do: "",
    },
];

/// Settings of the server that some clients would not pass on.
const OWN_VARIABLES: [&str; 3] = ["TOOLCRIB_CACHE", "TOOLCRIB_KEYRING", "TOOLCRIB_UV"];
/// What leads to the keyring and the network. Codex passes a variable on only if it is named.
const SESSION_VARIABLES: [&str; 7] = [
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "XDG_CACHE_HOME",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
];

fn folder_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

fn xdg_config() -> Option<PathBuf> {
    folder_in("XDG_CONFIG_HOME").or_else(|| Some(dirs::home_dir()?.join(".config")))
}

fn zed_base() -> Option<PathBuf> {
    if cfg!(target_os = "macos") { Some(dirs::home_dir()?.join(".config")) } else { dirs::config_dir() }
}

impl Client {
    /// Some clients let a variable move their file.
    fn user_file(&self) -> Option<PathBuf> {
        let name = Path::new(self.file).file_name()?;
        let moved = match self.id {
            "claude-code" => folder_in("CLAUDE_CONFIG_DIR").map(|folder| folder.join(name)),
            "codex" => folder_in("CODEX_HOME").map(|folder| folder.join(name)),
            "gemini" => folder_in("GEMINI_CLI_HOME").map(|folder| folder.join(self.file)),
            "opencode" => Some((self.base)()?.join(self.file).with_extension("jsonc")).filter(|file| file.exists()),
            "claude-desktop" if cfg!(windows) => {
                let packages = dirs::data_local_dir()?.join("Packages").read_dir().into_iter().flatten().flatten();
                let mut own = packages.filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"));
                own.next().map(|package| package.path().join("LocalCache/Roaming").join(self.file))
            }
            _ => None,
        };
        moved.or_else(|| Some((self.base)()?.join(self.file)))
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
    /// It reaches a Toolcrib by its URL, which may be this library's or another's.
    pub by_url: bool,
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
    fn serve_command(&self) -> Result<Command> {
        let program = std::env::current_exe()?.with_file_name(format!("toolcrib{}", std::env::consts::EXE_SUFFIX));
        let mut options = vec![("--home", self.library.home().path().to_string_lossy().into_owned())];
        options.extend(self.library.scope().profiles.first().map(|name| ("--profile", name.to_string())));
        Ok(Command { program: program.display().to_string(), options, ..Command::default() })
    }

    /// The same, with what this client needs in order to give the server its project and its variables.
    fn command_for(&self, client: &Client, how: Connecting) -> Result<Command> {
        let mut command = self.serve_command()?;
        let project = Places::on_host(&self.library.places().project).to_string_lossy().into_owned();
        command.options.extend(how.names_project.then_some(("--project", project)));
        command.default_project = (client.starts_in == StartsIn::Workspace).then_some("${workspaceFolder}");
        // A project's settings are shared with other machines.
        let variables = OWN_VARIABLES.into_iter().filter(|_| !how.project);
        command.variables = variables.filter_map(|name| Some((name, std::env::var(name).ok()?))).collect();
        command.passed_on = &SESSION_VARIABLES;
        Ok(command)
    }

    pub fn statuses(&self) -> Vec<ClientStatus> {
        let status = |client: &Client| {
            let base = (client.base)()?;
            let path = client.user_file()?;
            let is_set = |text: String| Ok(edited(&path, &text, client.key, Some(&self.serve_command()?))? == text);
            let text = read_text(&path);
            let by_url = text.as_ref().is_ok_and(|text| has_address(&path, text, client.key));
            let connected: Result<bool> = if by_url { Ok(false) } else { text.and_then(is_set) };
            Some(ClientStatus {
                id: client.id.to_owned(),
                name: client.name.to_owned(),
                settings_file: path.display().to_string(),
                detected: path.exists() || path.parent().is_some_and(|folder| folder != base && folder.exists()),
                connected: connected.as_ref().is_ok_and(|connected| *connected),
                by_url,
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
        let (before, command) = (read_text(&path)?, self.command_for(client, how)?);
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
        let done = if how.remove { "Removed from" } else { "Added to" };
        let mut said = vec![format!("{done} {}. Restart {} for it to notice.", path.display(), client.name)];
        if !how.remove {
            said.extend(Some(client.to_do.to_owned()).filter(|words| !words.is_empty()));
            if client.starts_in == StartsIn::Anywhere && !how.names_project {
                said.push(format!(
                    "It has no project, so tools that use $PROJECT need: toolcrib connect {} --project DIR",
                    client.id
                ));
            }
        }
        Ok(said.join(" "))
    }
}
