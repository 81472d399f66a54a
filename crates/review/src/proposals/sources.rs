//! Reads what is proposed from the disk.

use std::path::Path;

use toolcrib_format::{Origin, Skill, Source, Spec, document};
use toolcrib_library::{Error, Listing, Result, read_bounded};
use toolcrib_system::RealPath;

/// Reads a skill's folder or a spec's file.
pub fn read_spec(path: &Path) -> Result<Spec> {
    let folder = if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(toolcrib_format::SKILL_FILE))
        || path.ends_with(toolcrib_format::MANIFEST)
    {
        path.with_file_name(".")
    } else {
        path.to_owned()
    };
    if !folder.metadata().map_err(Error::at(path))?.is_dir() {
        let bytes = read_bounded(path, document::MAX_BYTES)?;
        return Ok(Spec::parse(&bytes, &path.display().to_string())?);
    }
    let folder = folder.real_path().map_err(Error::at(path))?;
    read_skill(&folder, &folder)
}

/// Reads a skill's folder, whose links may lead anywhere within `root`.
pub fn read_skill(root: &Path, folder: &Path) -> Result<Spec> {
    let bundle = Listing::within(root, folder)?.read()?;
    let name = Skill::name_of(&bundle, &folder.file_name().unwrap_or_default().to_string_lossy())?;
    let mut origin = Origin { door: Source::Folder, ..Origin::default() };
    Skill::inherit_history(&bundle, &mut origin);
    Ok(Spec { name, bundle, origin, base_version: None, template: None, expression: None })
}
