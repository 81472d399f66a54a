//! Finds what can be imported in a folder: skills, specs, function definitions, `context.yaml` and Agent Zero's tools.

use std::path::{Path, PathBuf};

use serde_json::Value;
use toolcrib_format::foreign::{Adapted, Names};
use toolcrib_format::{Bundle, SKILL_FILE, Skill, Spec, agent_zero, context, document, foreign};
use toolcrib_library::{Error, ErrorCode, Result, read_bounded, skill_file};
use toolcrib_review::read_skill;
use toolcrib_system::RealPath;

use super::archive::MAX_ENTRIES;
use crate::team::TEAM_FILE;

const MAX_DEPTH: usize = 16;

pub(crate) enum Item {
    Tool(Box<Adapted>),
    /// Its tools depend on the library's secrets, so the caller reads them.
    Context(Value),
}

pub(crate) type Found = Vec<(PathBuf, Result<Item>)>;

#[derive(Default)]
struct Walk {
    root: PathBuf,
    found: Found,
    /// Named together at the end, so that no two get one name.
    definitions: Vec<(PathBuf, Value)>,
    seen: usize,
    /// Files outside a skill's folder are passed over.
    skills_only: bool,
}

fn invalid(why: &str) -> Error {
    Error::new(ErrorCode::InvalidInput, why)
}

/// One document, or one to a line.
fn documents(bytes: &[u8], is_lines: bool) -> Result<Vec<Result<Value>>> {
    let text = document::with_line_feeds(&document::decode(bytes)?);
    let lines: Vec<(&str, u32)> =
        document::unfenced(&text).lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).collect();
    let is_object = |line: &str| serde_json::from_str::<serde_json::Map<_, _>>(line).is_ok();
    if bytes.len() <= document::MAX_BYTES
        && lines.len() > 1
        && (is_object(lines[0].0) || (is_lines || lines[0].0.starts_with("{\"")) && is_object(lines[1].0))
    {
        let read = |(line, number): (&str, u32)| {
            document::parse(line.as_bytes()).map_err(|problem| Error::from(problem.at_line(number)))
        };
        return Ok(lines.into_iter().map(read).collect());
    }
    Ok(vec![Ok(document::parse(bytes)?)])
}

fn agent_zero_tool(path: &Path, root: &Path, source: &[u8]) -> Result<Item> {
    // Its prompts lie beside it, or in a `prompts` folder beside its own or the one above.
    let places = path
        .ancestors()
        .skip(1)
        .take(3)
        .enumerate()
        .map(|(up, folder)| if up == 0 { folder.to_owned() } else { folder.join("prompts") });
    let files = places.flat_map(|folder| folder.read_dir().into_iter().flatten().flatten()).map(|entry| entry.path());
    let inside = files.filter(|file| {
        file.extension().is_some_and(|ending| ending == "md")
            && file.real_path().is_ok_and(|real| real.starts_with(root))
    });
    let named = |file: PathBuf| Some((file.file_name()?.to_str()?.to_owned(), read_bounded(&file, 1 << 20).ok()?));
    let prompts: Vec<_> = inside.take(Bundle::MAX_FILES).filter_map(named).collect();
    let spec = agent_zero::spec(&path.file_stem().unwrap_or_default().to_string_lossy(), source, &prompts)?;
    Ok(Item::Tool(Box::new(Adapted { spec, warnings: Vec::new() })))
}

impl Walk {
    fn skill(&mut self, folder: &Path) {
        let read = read_skill(&self.root, folder).and_then(|spec| {
            let warnings =
                Skill::read(spec.name.clone(), spec.bundle.clone())?.warnings.iter().map(ToString::to_string).collect();
            Ok(Item::Tool(Box::new(Adapted { spec, warnings })))
        });
        self.found.push((folder.to_owned(), read));
    }

    /// A file that was `named` must hold a tool. One that was only come across is passed over unless it looks like one.
    fn file(&mut self, path: &Path, named: bool) -> Result<()> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !named && !["py", "json", "jsonl", "yaml", "yml"].contains(&ending.as_str()) {
            return Ok(());
        }
        let bytes = read_bounded(path, document::MAX_BYTES)?;
        if ending == "py" {
            match agent_zero::is_tool(&String::from_utf8_lossy(&bytes)) {
                true => self.found.push((path.to_owned(), agent_zero_tool(path, &self.root, &bytes))),
                false if named => {
                    return Err(invalid("holds no subclass of Agent Zero's Tool")
                        .hint("For plain Python, import a skill's folder."));
                }
                false => {}
            }
            return Ok(());
        }
        let before = self.found.len() + self.definitions.len();
        let was_meant = named
            || path.file_stem().is_some_and(|stem| stem == "context")
            || ["parameters", "input_schema", "inputSchema"]
                .iter()
                .any(|key| String::from_utf8_lossy(&bytes).contains(key));
        for document in documents(&bytes, ending == "jsonl").unwrap_or_else(|error| vec![Err(error)]) {
            match document {
                Ok(document) if context::is_context(&document) => {
                    self.found.push((path.to_owned(), Ok(Item::Context(context::as_spelled(document, &bytes)))))
                }
                Ok(document) => {
                    let items = foreign::items(document);
                    let holds_tools = named || items.iter().any(foreign::is_tool);
                    let tools = items.into_iter().filter(|item| holds_tools && foreign::may_be_tool(item));
                    self.definitions.extend(tools.map(|item| (path.to_owned(), item)));
                }
                Err(error) if was_meant => self.found.push((path.to_owned(), Err(error))),
                Err(_) => {}
            }
        }
        if named && before == self.found.len() + self.definitions.len() {
            Err(invalid("holds no tool"))
        } else {
            Ok(())
        }
    }

    /// Within a skill, only further skills count: its other files are its own.
    fn folder(&mut self, folder: &Path, depth: usize, in_skill: bool) -> Result<()> {
        let is_skill = skill_file(folder).is_some();
        if is_skill {
            self.skill(folder);
        }
        let in_skill = in_skill || is_skill;
        let mut entries: Vec<PathBuf> = folder
            .read_dir()
            .map_err(Error::at(folder))?
            .flatten()
            .map(|entry| entry.path())
            .take(MAX_ENTRIES)
            .collect();
        entries.sort();
        self.seen += entries.len();
        if self.seen >= MAX_ENTRIES || depth > MAX_DEPTH {
            return Err(invalid(&format!("is past the limit of {MAX_ENTRIES} files or {MAX_DEPTH} levels")));
        }
        for path in
            entries.iter().filter(|path| !Bundle::ignores(&path.file_name().unwrap_or_default().to_string_lossy()))
        {
            let read = match path.is_symlink() {
                // What a link within the tree leads to is found where it lies.
                true if in_skill || path.real_path().is_ok_and(|real| real.starts_with(&self.root)) => Ok(()),
                true if self.skills_only && skill_file(path).is_none() => Ok(()),
                true => {
                    Err(invalid("is a link that leads outside the tree").hint("Import what it leads to by itself."))
                }
                false if path.is_dir() => self.folder(path, depth + 1, in_skill),
                false if path.is_file() && !in_skill && !self.skills_only => self.file(path, false),
                false => Ok(()),
            };
            match read {
                Err(error) if self.seen >= MAX_ENTRIES => return Err(error),
                read => self.found.extend(read.err().map(|error| (path.clone(), Err(error)))),
            }
        }
        Ok(())
    }
}

/// A team's repository also holds open proposals and earlier versions, which are not for taking.
fn skills_folder(path: &Path) -> PathBuf {
    let skills = path.join("skills");
    let is_team = path.join(TEAM_FILE).is_file() && skills.is_dir() && !skills.is_symlink();
    if is_team { skills } else { path.to_owned() }
}

/// Each skill's folder in the tree at `root`, which must be canonical, and what was read there.
pub(crate) fn find_skills(root: &Path) -> Result<Vec<(PathBuf, Result<Spec>)>> {
    let folder = skills_folder(root);
    let mut walk = Walk { root: folder.clone(), skills_only: true, ..Walk::default() };
    walk.folder(&folder, 0, false).map_err(|error| error.in_file(root))?;
    let skills = walk.found.into_iter().filter_map(|(path, item)| match item {
        Ok(Item::Tool(tool)) => Some((path, Ok(tool.spec))),
        Ok(Item::Context(_)) => None,
        Err(error) => Some((path, Err(error))),
    });
    Ok(skills.collect())
}

/// `path` must be canonical.
pub(crate) fn find(path: &Path) -> Result<Found> {
    let path = if path.is_file() && path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_FILE)) {
        path.parent().unwrap_or(path)
    } else {
        path
    };
    let path = &skills_folder(path);
    let mut walk = Walk {
        root: if path.is_dir() { path.as_path() } else { path.parent().unwrap_or(path) }.to_owned(),
        ..Walk::default()
    };
    if let Err(error) = if path.is_dir() { walk.folder(path, 0, false) } else { walk.file(path, true) } {
        walk.found.push((path.to_owned(), Err(error)));
    }
    let names = Names::of(walk.definitions.iter().map(|(_, item)| item));
    let adapted = walk.definitions.iter().map(|(path, item)| {
        (path.clone(), names.adapt(item).map(|tool| Item::Tool(Box::new(tool))).map_err(Error::from))
    });
    walk.found.extend(adapted);
    Ok(walk.found)
}
