//! Skills made ready to run, by digest. What is kept is code, never state.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;
use toolcrib_format::schema::Validator;
use toolcrib_format::{Bundle, Digest, Function, Lock, Skill, SkillName};
use toolcrib_library::Result;
use toolcrib_sandbox::Program;

use crate::Runner;

const KEPT: usize = 256;

#[derive(Default)]
pub(crate) struct Programs(Mutex<HashMap<(SkillName, Digest), Arc<Loaded>>>);

pub struct Loaded {
    pub program: Arc<Program>,
    /// Its code is Toolcrib's own, and acts on the agent's loop or the host.
    pub built_in: bool,
    /// For each function in turn, its parameters' and its result's.
    validators: Arc<Vec<(Validator, Option<Validator>)>>,
}

impl Loaded {
    pub fn function(&self, name: &str) -> Option<(&Function, &Validator, Option<&Validator>)> {
        let mut functions = self.program.skill.functions().iter().zip(self.validators.iter());
        let (function, (parameters, returns)) =
            functions.find(|(function, _)| function.identifier() == name.replace('-', "_"))?;
        Some((function, parameters, returns.as_ref()))
    }

    pub fn built_in(&self) -> Arc<Self> {
        Arc::new(Self { program: self.program.clone(), validators: self.validators.clone(), built_in: true })
    }

    /// The same tool with other files, such as a mutant.
    pub fn with_bundle(&self, bundle: Bundle) -> Arc<Self> {
        Arc::new(Self {
            program: Arc::new(self.program.with_bundle(bundle)),
            validators: self.validators.clone(),
            built_in: false,
        })
    }
}

impl Runner {
    /// Reads the bytes from the store, never from a folder.
    pub fn load(&self, name: &SkillName, digest: &Digest) -> Result<Arc<Loaded>> {
        let key = (name.clone(), digest.clone());
        if let Some(loaded) = self.shared.programs.0.lock().get(&key) {
            return Ok(loaded.clone());
        }
        let loaded = self.prepare(self.library.skill(name, digest)?)?;
        let mut programs = self.shared.programs.0.lock();
        if programs.len() >= KEPT {
            programs.clear();
        }
        programs.insert(key, loaded.clone());
        Ok(loaded)
    }

    pub fn prepare(&self, skill: Skill) -> Result<Arc<Loaded>> {
        let lock = Lock::of(&skill.bundle)?;
        let compile = |function: &Function| {
            let mut parameters = Validator::new(&function.parameters)?;
            if skill.runtime() == Some(toolcrib_format::Runtime::Upstream) {
                parameters = parameters.without_defaults();
            }
            Ok((parameters, function.returns.as_ref().map(Validator::new).transpose()?))
        };
        let validators = Arc::new(skill.functions().iter().map(compile).collect::<Result<_>>()?);
        // A library's own libraries come too. The nearest pin of a name wins.
        let (mut libraries, mut pins) = (BTreeMap::new(), std::collections::VecDeque::from_iter(lock.libraries));
        while let Some((name, digest)) = pins.pop_front() {
            if let std::collections::btree_map::Entry::Vacant(place) = libraries.entry(name) {
                pins.extend(Lock::of(place.insert(self.library.read(|db| Ok(db.bundle(&digest)?))?))?.libraries);
            }
        }
        let imports = toolcrib_checks::leading_imports(&skill);
        Ok(Arc::new(Loaded {
            program: Arc::new(Program::new(
                skill,
                libraries.into_iter().collect(),
                lock.packages,
                imports,
                toolcrib_checks::strip_types,
            )),
            validators,
            built_in: false,
        }))
    }
}
