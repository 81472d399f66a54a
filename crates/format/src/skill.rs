//! A bundle read as a skill: its front matter and its manifest, written or inferred.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::front_matter::FrontMatter;
use crate::{
    Bundle, Function, MANIFEST, Manifest, Origin, Permissions, Problem, Runtime, SafetyLevel, SkillName, Version,
    document, schema, signatures,
};

pub const SKILL_FILE: &str = "SKILL.md";

#[derive(Clone, Debug)]
pub struct Skill {
    pub name: SkillName,
    pub description: String,
    /// `SKILL.md` below its front matter.
    pub body: String,
    /// None for a skill of instructions only.
    pub manifest: Option<Manifest>,
    /// What was read leniently.
    pub warnings: Vec<Problem>,
    pub bundle: Bundle,
}

/// What lists and agents need to know of a version, without its files.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Card {
    /// The name of its function of the same name, if it has one, else `skill`.
    pub name: String,
    /// The name of its folder.
    pub skill: SkillName,
    pub description: String,
    pub runtime: Option<Runtime>,
    pub tags: Vec<String>,
    pub category: Option<String>,
    pub permissions: Permissions,
    pub safety_level: SafetyLevel,
    pub libraries: Vec<SkillName>,
    pub functions: Vec<FunctionCard>,
    /// The uses that its page lists.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    pub uses: Vec<String>,
    /// The files that it serves over MCP, by URI.
    #[serde(default)]
    pub resources: std::collections::BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FunctionCard {
    pub name: String,
    /// The name that agents call.
    pub served_as: String,
    pub description: String,
    pub parameters: Value,
    pub returns: Option<Value>,
    /// What another server said of it when it was approved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub annotations: Option<Value>,
}

impl FunctionCard {
    /// Its MCP definition, in a form that every client takes.
    pub fn definition(&self, permissions: &Permissions) -> Value {
        let reaches_out = !permissions.net.is_empty()
            || !permissions.tcp.is_empty()
            || !permissions.tools.is_empty()
            || permissions.native;
        let mut definition = json!({
            "name": self.served_as,
            "description": self.description,
            "inputSchema": schema::portable(&self.parameters),
            "annotations": {
                "readOnlyHint": !permissions.can_change(),
                "destructiveHint": permissions.can_destroy(),
                "openWorldHint": reaches_out || permissions.model,
            },
        });
        for hint in ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] {
            if let Some(said) = self.annotations.as_ref().and_then(|annotations| annotations[hint].as_bool()) {
                definition["annotations"][hint] = said.into();
            }
        }
        if definition["annotations"]["readOnlyHint"] == true {
            definition["annotations"]["destructiveHint"] = false.into();
        }
        if let Some(returns) = &self.returns {
            definition["outputSchema"] = crate::CallResult::schema(returns);
        }
        definition
    }
}

impl Skill {
    /// The name that a bundle gives itself, else the name of the folder that it came from.
    pub fn name_of(bundle: &Bundle, folder: &str) -> Result<SkillName, Problem> {
        let written = bundle.get(SKILL_FILE).and_then(|bytes| FrontMatter::parse(bytes).ok()?.name);
        // A skill keeps the name that its folder was given from its Latin letters alone.
        let named = |name: &str| {
            SkillName::lenient(name).filter(|plain| plain.as_str() == folder).or_else(|| SkillName::in_any_script(name))
        };
        match written.as_deref().and_then(named).or_else(|| named(folder)) {
            Some(name) => name.unreserved(),
            None => SkillName::parse(folder),
        }
    }

    /// A skill of instructions only.
    pub fn instructions(name: &SkillName, description: &str, text: &str) -> Result<Bundle, Problem> {
        let mut bundle = Bundle::default();
        bundle
            .insert(SKILL_FILE, format!("{}\n{}\n", FrontMatter::write(name, description), text.trim()).into_bytes())
            .map(|()| bundle)
    }

    pub fn read(name: SkillName, bundle: Bundle) -> Result<Self, Problem> {
        let bytes = bundle.get(SKILL_FILE).ok_or_else(|| {
            let fix = "Add one that opens with front matter holding `name` and `description`.";
            Problem::new("is missing", fix).in_file(SKILL_FILE, "")
        })?;
        let front = FrontMatter::parse(bytes)?;
        let mut warnings = front.warnings(&name);
        let inferred = Runtime::Python.default_entry();
        let mut manifest = match bundle.get(MANIFEST) {
            Some(bytes) => {
                let (manifest, unknown) = Manifest::parse(bytes)?;
                warnings.extend(unknown);
                Some(manifest)
            }
            None => bundle.text(&inferred).map(|source| Manifest {
                functions: signatures::functions(source),
                entry: inferred.clone(),
                ..Manifest::default()
            }),
        };
        for function in manifest.iter_mut().flat_map(|manifest| &mut manifest.functions) {
            if function.description.is_empty() {
                function.description.clone_from(&front.description);
            }
        }
        Ok(Self { name, description: front.description, body: front.body, manifest, warnings, bundle })
    }

    pub fn functions(&self) -> &[Function] {
        self.manifest.as_ref().map_or(&[], |manifest| &manifest.functions)
    }

    pub fn permissions(&self) -> Permissions {
        self.manifest.as_ref().map(|manifest| manifest.permissions.clone()).unwrap_or_default()
    }

    pub fn limits(&self) -> crate::Limits {
        self.manifest.as_ref().map(|manifest| manifest.limits).unwrap_or_default()
    }

    pub fn runtime(&self) -> Option<Runtime> {
        self.manifest.as_ref().map(|manifest| manifest.runtime)
    }

    /// The function that `name` means; with no name, the one named like the skill, or the only one.
    pub fn function(&self, name: Option<&str>) -> Option<&Function> {
        let wanted = name.unwrap_or(self.name.bare()).replace('-', "_");
        let named = self.functions().iter().find(|function| function.identifier().eq_ignore_ascii_case(&wanted));
        match self.functions() {
            [only] if name.is_none() => Some(only),
            _ => named,
        }
    }

    /// It declares functions, and their code is not there.
    pub fn needs_code(&self) -> bool {
        self.manifest
            .as_ref()
            .is_some_and(|manifest| !manifest.functions.is_empty() && self.bundle.get(&manifest.entry).is_none())
    }

    pub fn is_test_file(path: &str) -> bool {
        let file = path.rsplit('/').next().unwrap_or(path);
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        stem == "tests" || stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with(".test")
    }

    pub fn test_files(&self) -> Vec<String> {
        let Some(manifest) = self.manifest.as_ref().filter(|manifest| manifest.runtime != Runtime::Workflow) else {
            return Vec::new();
        };
        let ending = format!(".{}", manifest.runtime.extension());
        let is_test = |path: &&str| path.ends_with(&ending) && Self::is_test_file(path) && *path != manifest.entry;
        self.bundle.paths().filter(is_test).map(str::to_owned).collect()
    }

    /// The name of its function of the same name, if it has one, else its own.
    pub fn shown_name(&self) -> String {
        let namesake =
            self.functions().iter().find(|function| self.name.owner().is_none() && self.name.is(&function.name));
        namesake.map_or_else(|| self.name.to_string(), |function| function.name.clone())
    }

    pub fn card(&self) -> Card {
        let permissions = self.permissions();
        let upstream =
            (self.runtime() == Some(Runtime::Upstream)).then(|| crate::Upstream::of(&self.bundle).ok()).flatten();
        let functions = self.functions().iter().map(|function| FunctionCard {
            annotations: upstream
                .as_ref()
                .and_then(|upstream| upstream.tools.get(&function.name)?.get("annotations").cloned()),
            name: function.name.clone(),
            served_as: self.name.served(&function.name),
            description: function.description.clone(),
            parameters: function.parameters.clone(),
            returns: function.returns.clone(),
        });
        let manifest = self.manifest.as_ref();
        Card {
            name: self.shown_name(),
            skill: self.name.clone(),
            description: self.description.clone(),
            runtime: self.runtime(),
            tags: manifest.map(|manifest| manifest.tags.clone()).unwrap_or_default(),
            category: manifest.and_then(|manifest| manifest.category.clone()),
            safety_level: permissions.safety_level(),
            permissions,
            libraries: manifest
                .iter()
                .flat_map(|manifest| &manifest.libraries)
                .map(|library| library.name.clone())
                .collect(),
            functions: functions.collect(),
            uses: crate::uses::documented_uses(&self.body),
            resources: manifest.map(|manifest| manifest.resources.clone()).unwrap_or_default(),
        }
    }

    /// Every field of the front matter, as its author wrote it.
    pub fn front_matter(&self) -> Value {
        self.bundle
            .get(SKILL_FILE)
            .and_then(|bytes| FrontMatter::parse(bytes).ok())
            .map(|front| front.fields)
            .unwrap_or_default()
    }

    /// The same, if it is valid YAML.
    pub fn valid_front_matter(&self) -> Option<Value> {
        FrontMatter::parse(self.bundle.get(SKILL_FILE)?).ok().filter(|front| !front.lenient).map(|front| front.fields)
    }

    /// Fills in the history that a `metadata.json` gives, in a folder with no manifest.
    pub fn inherit_history(bundle: &Bundle, origin: &mut Origin) {
        let Some(Ok(metadata)) =
            bundle.get("metadata.json").filter(|_| bundle.get(MANIFEST).is_none()).map(document::parse)
        else {
            return;
        };
        let text = |key: &str| metadata[key].as_str().map(str::to_owned);
        origin.agent = text("created_by").unwrap_or(std::mem::take(&mut origin.agent));
        origin.rationale = text("capability_gap");
        origin.first_version = text("version").and_then(|version| version.parse::<Version>().ok());
    }
}
