//! A skill with its sources read, as the rules see it.

use std::collections::BTreeSet;
use toolcrib_format::{MANIFEST, Manifest, Permissions, Runtime, SKILL_FILE, SafetyLevel, Skill};

use crate::outline::{Language, Source, Use};

/// What the rules know beyond the skill itself.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// The names of the library's live skills.
    pub library: Vec<String>,
    pub claimed_safety: Option<SafetyLevel>,
}

pub struct Subject<'a> {
    pub(crate) skill: &'a Skill,
    pub(crate) permissions: Permissions,
    pub(crate) sources: Vec<Source<'a>>,
}

impl<'a> Subject<'a> {
    pub fn new(skill: &'a Skill) -> Self {
        let entry = skill.manifest.as_ref().map(|manifest| (manifest.entry.as_str(), manifest.runtime.extension()));
        let language = |path: &str| {
            Language::of(entry.filter(|(entry, _)| *entry == path).map_or(path.rsplit('.').next()?, |(_, kind)| kind))
        };
        let sources =
            skill.bundle.paths().filter_map(|path| Some(Source::read(path, &skill.bundle, language(path)?))).collect();
        Self { skill, permissions: skill.permissions(), sources }
    }

    /// The Python modules that its code imports, tests aside.
    pub fn imports(&self) -> Vec<String> {
        let python = self.code().filter(|source| source.language == Language::Python);
        let mut modules: Vec<String> =
            python.flat_map(|source| &source.imports).map(|(module, _)| module.clone()).collect();
        modules.sort();
        modules.dedup();
        modules
    }

    /// The Python sources that a call loads: the entry, a script that it runs, and what those import of the skill's own.
    /// With them come the top-level modules that they need from elsewhere.
    pub(crate) fn loaded(&self) -> (Vec<&Source<'a>>, BTreeSet<String>) {
        let script = self.skill.bundle.text("script.json").and_then(|text| serde_json::from_str::<serde_json::Value>(text).ok());
        let script = script.and_then(|script| Some(format!("skill/{}", script["path"].as_str()?)));
        let is_start = |source: &&Source| self.entry().is_some_and(|entry| entry.path == source.path) || script.as_deref() == Some(source.path);
        let python = || self.sources.iter().filter(|source| source.language == Language::Python);
        let mut loaded: Vec<&Source> = python().filter(is_start).collect();
        let (mut outside, mut next) = (BTreeSet::new(), 0);
        while let Some(source) = loaded.get(next).copied() {
            next += 1;
            for module in source.required_imports.iter().filter(|module| !module.is_empty()) {
                let path = module.trim_start_matches('.').replace('.', "/");
                let top = path.split('/').next().unwrap_or_default();
                let is_module = |own: &&Source| {
                    let stem = own.path.trim_end_matches(".py").trim_end_matches("/__init__");
                    stem == path || stem.ends_with(&format!("/{path}"))
                };
                let new = python().filter(is_module).filter(|own| loaded.iter().all(|known| known.path != own.path));
                loaded.extend(new.collect::<Vec<_>>());
                // The code may put any of the skill's folders on its path.
                let is_own = self.skill.bundle.paths().any(|own| own.trim_end_matches(".py").split('/').any(|name| name == top));
                outside.extend((!is_own && !module.starts_with('.')).then(|| top.to_owned()));
            }
        }
        (loaded, outside)
    }

    /// The top-level Python modules that a call cannot do without, and that are not the skill's own.
    pub fn required_modules(&self) -> BTreeSet<String> {
        self.loaded().1
    }

    pub(crate) fn manifest(&self) -> Option<&Manifest> {
        self.skill.manifest.as_ref()
    }

    pub(crate) fn runtime(&self) -> Option<Runtime> {
        self.skill.runtime()
    }

    pub(crate) fn entry(&self) -> Option<&Source<'a>> {
        self.sources.iter().find(|source| self.manifest().is_some_and(|manifest| manifest.entry == source.path))
    }

    /// Sources in the runtime's language, tests aside.
    pub(crate) fn code(&self) -> impl Iterator<Item = &Source<'a>> {
        let language = self.runtime().and_then(|runtime| Language::of(runtime.extension()));
        let is_test = |path: &str| Skill::is_test_file(path) || path.starts_with("tests/") || path == "conftest.py";
        self.sources.iter().filter(move |source| {
            Some(source.language) == language
                && (!is_test(source.path) || self.entry().is_some_and(|entry| entry.path == source.path))
        })
    }

    /// Each use of one of `names`, in any source. A name that ends in `*` is a prefix.
    pub(crate) fn uses(&self, language: Language, names: &[&str]) -> Vec<(&Source<'a>, &Use)> {
        let sources = self.sources.iter().filter(|source| source.language == language);
        sources
            .flat_map(|source| source.uses.iter().filter(|used| used.is(names)).map(move |used| (source, used)))
            .collect()
    }

    pub(crate) fn is_code(&self, source: &Source) -> bool {
        self.code().any(|own| own.path == source.path)
    }

    /// The descriptions and other text that agents are shown in a list of tools, each with its file and a line.
    pub(crate) fn words_for_agents(&self) -> Vec<(&str, u32, String)> {
        fn texts(value: &serde_json::Value) -> String {
            match value {
                serde_json::Value::String(text) => format!("{text}\n"),
                serde_json::Value::Array(items) => items.iter().map(texts).collect(),
                serde_json::Value::Object(fields) => {
                    fields.iter().map(|(key, item)| format!("{key}\n{}", texts(item))).collect()
                }
                _ => String::new(),
            }
        }
        let written = self.skill.bundle.get(MANIFEST).map(|_| MANIFEST);
        let file = written.or(self.entry().map(|entry| entry.path)).unwrap_or(SKILL_FILE);
        let functions = self
            .skill
            .functions()
            .iter()
            .map(|function| (file, 1, format!("{}\n{}", function.description, texts(&function.parameters))));
        std::iter::once((SKILL_FILE, 3, self.skill.description.clone())).chain(functions).collect()
    }

    /// Every file that is text.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.skill
            .bundle
            .paths()
            .filter_map(|path| Some((path, self.skill.bundle.text(path).filter(|text| !text.contains('\0'))?)))
    }
}
