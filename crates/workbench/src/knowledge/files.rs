//! Adds text files, and folders of them, to a collection.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use toolcrib_format::{Bundle, document};
use toolcrib_library::{Error, ErrorCode, ItemOutcome, Result, is_a_librarys_database, read_bounded};
use toolcrib_system::RealPath;

use super::MAX_TEXT;
use crate::{Knowledge, NewKnowledge};

const MAX_FILES: usize = 10_000;
/// Opens the id of a file's entry, which tells it from a note about that file.
const FILE_ENTRY: &str = "file-";

/// Hidden files and links are passed over, so that a folder's `.env` stays out of what tools can search.
fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    let mut entries: Vec<_> = folder.read_dir().map_err(Error::at(folder))?.flatten().collect();
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name().to_string_lossy().into_owned();
        match entry.file_type().map_err(Error::at(folder))? {
            _ if name.starts_with('.') || Bundle::ignores(&name) => {}
            _ if files.len() >= MAX_FILES => {
                return Err(
                    Error::new(ErrorCode::InvalidInput, format!("holds more than {MAX_FILES} files")).in_file(folder)
                );
            }
            kind if kind.is_dir() => collect(&entry.path(), files)?,
            kind if kind.is_file() => files.push(entry.path()),
            _ => {}
        }
    }
    Ok(())
}

/// None for a binary or an empty file. Text that is not Unicode is refused, since a guess at its encoding would index nonsense.
fn text_of(file: &Path) -> Result<Option<String>> {
    if is_a_librarys_database(file) {
        return Ok(None);
    }
    let bytes = read_bounded(file, MAX_TEXT)?;
    let decoded = document::decode(&bytes);
    let has_nul = decoded.as_ref().map_or_else(|_| bytes.contains(&0), |text| text.contains('\0'));
    if has_nul || bytes.starts_with(b"%PDF") {
        return Ok(None);
    }
    if bytes.len() > MAX_TEXT {
        return Err(
            Error::new(ErrorCode::InvalidInput, format!("is over the limit of {} MB", MAX_TEXT >> 20)).in_file(file)
        );
    }
    let text = decoded.map_err(|problem| Error::from(problem).in_file(file))?;
    Ok((!text.trim().is_empty()).then(|| text.into_owned()))
}

fn shown(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn collection_key(collection: &str) -> String {
    collection.replace('_', "-")
}

impl Knowledge {
    /// A file keeps the source path that it first had, from whichever folder it is added. That is its path in the project,
    /// unless another file has that one, as two projects' `README.md` would.
    fn source_of(&self, collection: &str, file: &Path) -> Result<String> {
        self.library.read(|db| {
            let before = db.knowledge_source_of(&collection_key(collection), &shown(file))?;
            for source in before
                .into_iter()
                .chain(file.strip_prefix(toolcrib_format::Places::on_host(&self.library.places().project)).map(shown))
            {
                let owner = db.knowledge_file_of(&collection_key(collection), &source)?;
                if owner.is_none_or(|owner| owner == file || !owner.exists()) {
                    return Ok(source);
                }
            }
            Ok(shown(file))
        })
    }

    fn note_source(&self, collection: &str, source: &str, file: &Path) -> Result<()> {
        self.library
            .write_unsynced(|tx| Ok(tx.set_knowledge_source(&collection_key(collection), &shown(file), source)?))
    }

    /// Whether this library added the source from a file within `folder`, which now has no text or is gone.
    fn has_left(&self, collection: &str, source: &str, folder: &Path) -> Result<bool> {
        let file = self.library.read(|db| Ok(db.knowledge_file_of(&collection_key(collection), source)?))?;
        let is_void = |file: &Path| matches!(file.try_exists(), Ok(false)) || matches!(text_of(file), Ok(None));
        Ok(file.is_some_and(|file| file.starts_with(folder) && is_void(&file)))
    }

    /// Each outcome's detail starts with `added`, `updated` or `removed`.
    /// A file keeps its type and tags unless new ones are given.
    /// A file that was added before is replaced, once its new text is safely in. One that cannot be read does not stop the rest; a backend that is down does.
    pub async fn add_knowledge_files(
        &self,
        collection: &str,
        paths: &[PathBuf],
        kind: Option<String>,
        tags: Vec<String>,
    ) -> Result<Vec<ItemOutcome>> {
        let (open, mut outcomes) = (self.open_collection(collection, false).await?, Vec::new());
        let mut earlier: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        let mut labels: BTreeMap<String, (String, Vec<String>)> = BTreeMap::new();
        for chunk in open.chunks().await?.into_iter().filter(|chunk| chunk.entry.starts_with(FILE_ENTRY)) {
            let source = chunk.source_path.unwrap_or_default();
            labels.insert(source.clone(), (chunk.kind, chunk.tags));
            earlier.entry(source).or_default().insert(chunk.entry);
        }
        for path in paths {
            let path = self.library.typed_path(path);
            let (path, mut files) = (path.real_path().unwrap_or_else(|_| path.clone()), Vec::new());
            if path.is_dir() {
                let unread = collect(&path, &mut files).err();
                outcomes.extend(unread.map(|error| ItemOutcome::of(path.display().to_string(), Err(error))));
            } else {
                files.push(path.clone())
            }
            for file in files {
                let source = self.source_of(collection, &file)?;
                let added = match text_of(&file) {
                    Ok(None) if file != path => continue,
                    Ok(None) => Err(Error::new(ErrorCode::InvalidInput, "is empty, or is not plain text")),
                    Err(error) => Err(error),
                    Ok(Some(content)) => {
                        let verb = if labels.contains_key(&source) { "updated" } else { "added" };
                        let (old_kind, old_tags) = labels.get(&source).cloned().unzip();
                        let new = NewKnowledge {
                            content,
                            kind: kind.clone().or(old_kind),
                            source_path: Some(source.clone()),
                            tags: if tags.is_empty() { old_tags } else { Some(tags.clone()) },
                            ..NewKnowledge::default()
                        };
                        self.note_source(collection, &source, &file)?;
                        let entry = self.put_entry(collection, new, FILE_ENTRY).await?;
                        for old in earlier.remove(&source).into_iter().flatten().filter(|old| *old != entry) {
                            self.remove_from(&open, Some(&old)).await?;
                        }
                        Ok(format!("{verb} as {entry}"))
                    }
                };
                outcomes.push(ItemOutcome::of(source, added));
            }
            for source in earlier.keys().filter(|_| path.is_dir()).cloned().collect::<Vec<_>>() {
                if self.has_left(collection, &source, &path)? {
                    for old in earlier.remove(&source).into_iter().flatten() {
                        self.remove_from(&open, Some(&old)).await?;
                    }
                    outcomes.push(ItemOutcome::of(source, Ok("removed: the file is gone or has no text".to_owned())));
                }
            }
        }
        Ok(outcomes)
    }
}
