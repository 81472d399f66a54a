//! A skill made ready to run, with what can be kept from one call to the next: its files and its bytecode, never its state.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock};
use toolcrib_format::python::Import;

use bytes::Bytes;
use toolcrib_format::{Bundle, LockedPackage, Runtime, Skill, SkillName};

use crate::disk::Tree;

pub struct Program {
    pub skill: Skill,
    pub(crate) libraries: Vec<(SkillName, Bundle)>,
    pub(crate) packages: Vec<LockedPackage>,
    /// The imports that its entry starts with.
    pub(crate) imports: Vec<Import>,
    pub(crate) runs: AtomicU32,
    pub(crate) compiled: tokio::sync::OnceCell<Arc<Tree>>,
    sources: OnceLock<Arc<Tree>>,
    modules: OnceLock<BTreeSet<String>>,
    /// Makes JavaScript of TypeScript.
    strip_types: fn(&str) -> String,
}

impl Program {
    pub fn new(
        skill: Skill,
        libraries: Vec<(SkillName, Bundle)>,
        packages: Vec<LockedPackage>,
        imports: Vec<Import>,
        strip_types: fn(&str) -> String,
    ) -> Self {
        Self {
            skill,
            libraries,
            packages,
            imports,
            runs: AtomicU32::new(0),
            compiled: Default::default(),
            sources: OnceLock::new(),
            modules: OnceLock::new(),
            strip_types,
        }
    }

    /// The same program with other files, such as a mutant or one that counts its lines.
    pub fn with_bundle(&self, bundle: Bundle) -> Self {
        Self::new(
            Skill { bundle, ..self.skill.clone() },
            self.libraries.clone(),
            self.packages.clone(),
            self.imports.clone(),
            self.strip_types,
        )
    }

    pub(crate) fn runtime(&self) -> Runtime {
        self.skill.runtime().unwrap_or_default()
    }

    pub(crate) fn entry(&self) -> &str {
        self.skill.manifest.as_ref().map_or("", |manifest| &manifest.entry)
    }

    pub fn entry_source(&self) -> &str {
        self.skill.bundle.text(self.entry()).unwrap_or_default()
    }

    fn library_folder(name: &SkillName) -> String {
        format!("/libraries/{}", name.as_str().replace('-', "_"))
    }

    /// The folders that its imports are looked for in, besides its own.
    pub(crate) fn import_paths(&self) -> Vec<String> {
        let mut paths: Vec<String> = self.libraries.iter().map(|(name, _)| Self::library_folder(name)).collect();
        paths.extend((!self.libraries.is_empty()).then(|| "/libraries".to_owned()));
        paths.extend((!self.packages.is_empty()).then(|| "/packages".to_owned()));
        paths
    }

    /// The names that its own files and its libraries could be imported by.
    pub(crate) fn modules(&self) -> &BTreeSet<String> {
        self.modules.get_or_init(|| {
            let entry_folder = crate::disk::parent(&format!("/tool/{}", self.entry())).to_owned();
            let folders = [vec!["/tool".to_owned(), entry_folder], self.import_paths()].concat();
            let mut names = BTreeSet::new();
            for (path, _) in self.sources().files().filter(|(path, _)| path.ends_with(".py")) {
                let inner = folders.iter().filter_map(|folder| path.strip_prefix(folder.as_str())?.strip_prefix('/'));
                names.extend(inner.filter_map(|inner| inner.split(['/', '.']).next()).map(str::to_owned));
            }
            names
        })
    }

    /// `/tool` and `/libraries`.
    pub(crate) fn sources(&self) -> &Arc<Tree> {
        self.sources.get_or_init(|| {
            let libraries = self.libraries.iter().map(|(name, bundle)| (Self::library_folder(name), bundle));
            let mut tree = Tree::default();
            for (folder, bundle) in libraries.chain([("/tool".to_owned(), &self.skill.bundle)]) {
                for (path, bytes) in bundle.files() {
                    let typed = bundle.text(path).filter(|_| {
                        self.runtime().is_javascript() && (path.ends_with(".ts") || path.ends_with(".mts"))
                    });
                    let bytes =
                        typed.map_or_else(|| Bytes::from_owner(bytes.clone()), |text| (self.strip_types)(text).into());
                    tree.add(&format!("{folder}/{path}"), bytes);
                }
            }
            Arc::new(tree)
        })
    }
}
