//! The WebAssembly runtimes: Python, hybrid and JavaScript, each call in a fresh instance of a prebuilt interpreter.

mod engine;
mod errand;
mod file_streams;
mod filesystem;
mod guests;
mod instance;
mod spares;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

pub(crate) use errand::{compile, try_import};
use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use guests::Language;
use instance::{Instance, State};
use serde_json::json;
use spares::{Key, Spares};
use tokio::sync::Semaphore;
use toolcrib_format::{CallError, Runtime};
use wasmtime::Engine;
use wasmtime::component::InstancePre;

use crate::cache::{Cache, on_thread};
use crate::capabilities::streams;
use crate::disk::{Tree, parent};
use crate::host::Host;
use crate::protocol::{self, Reply};
use crate::{Program, Sandbox, failed};

type Loading = Shared<BoxFuture<'static, Result<InstancePre<State>, CallError>>>;

pub(crate) struct Interpreters {
    cache: Cache,
    engine: OnceLock<Result<(Engine, engine::Ticker), CallError>>,
    guests: [OnceLock<Loading>; 2],
    compiling: Arc<AtomicUsize>,
    slots: Arc<Semaphore>,
    spares: Spares,
}

impl Interpreters {
    pub fn new(cache: Cache) -> Self {
        Self {
            cache,
            engine: OnceLock::new(),
            guests: Default::default(),
            compiling: Arc::default(),
            slots: Arc::new(Semaphore::new(engine::SLOTS as usize)),
            spares: Spares::default(),
        }
    }

    pub fn keep_warm(&self) {
        self.spares.wanted.store(true, Ordering::Relaxed);
    }

    pub fn compiling(&self) -> bool {
        self.compiling.load(Ordering::Relaxed) > 0
    }

    pub async fn precompile(&self, runtime: Runtime) -> Result<(), CallError> {
        match Language::of(runtime) {
            Some(language) => self.guest(language).await.map(drop),
            None => Ok(()),
        }
    }

    fn engine(&self) -> Result<&(Engine, engine::Ticker), CallError> {
        let start = || {
            let engine = engine::create().map_err(|error| failed(format!("the sandbox cannot start: {error:#}")))?;
            let ticker = engine::Ticker::start(&engine);
            Ok((engine, ticker))
        };
        self.engine.get_or_init(start).as_ref().map_err(Clone::clone)
    }

    /// The loading is shared, so that it goes on when the call that started it is cancelled.
    async fn guest(&self, language: Language) -> Result<InstancePre<State>, CallError> {
        let engine = &self.engine()?.0;
        let start = || {
            let (engine, cache, compiling) = (engine.clone(), self.cache.clone(), self.compiling.clone());
            let load = move || {
                instance::linker(&engine)?.instantiate_pre(&guests::load(&engine, language, &cache, &compiling)?)
            };
            async {
                on_thread(load).await?.map_err(|error| failed(format!("the interpreter cannot be loaded: {error:#}")))
            }
            .boxed()
            .shared()
        };
        self.guests[language as usize].get_or_init(start).clone().await
    }

    async fn instantiate(&self, language: Language, host: Arc<Host>) -> Result<Instance, CallError> {
        let guest = self.guest(language).await?;
        let slot = self.slots.clone().acquire_owned().await.map_err(|error| failed(error.to_string()))?;
        Instance::new(&guest, host, slot).await
    }

    async fn execute(&self, instance: &mut Instance, job: String, code: Vec<u8>) -> Result<Reply, CallError> {
        let _ticking = self.engine()?.1.hold();
        protocol::reply(&instance.run(job, code).await?)
    }
}

pub(crate) async fn run(sandbox: &Arc<Sandbox>, host: &Arc<Host>) -> Result<Reply, CallError> {
    let (wasm, program) = (&sandbox.wasm, &host.job.program);
    let language = Language::of(program.runtime()).unwrap_or(Language::Python);
    let (packages, code) = host.job.control.unless_stopped(prepare(sandbox, host, language)).await??;
    let imports = packages.as_ref().map(|tree| imported_from(program, tree)).unwrap_or_default();
    let key = Key {
        language,
        packages: packages
            .as_ref()
            .map(|_| format!("{:?} {imports:?}", crate::packages::identity(&program.packages)))
            .unwrap_or_default(),
        cwd: host.places.project.clone(),
 time_zone: host.time_zone.clone(),
 };

    let mut used = None;
    let work = async {
        let instance = match wasm.spares.take(&key).await {
            Some(spare) => spare,
            None => wasm.instantiate(language, host.clone()).await?,
        };
        let instance = used.insert(instance);
        instance.assign(host.clone())?;
        let reply = wasm.execute(instance, crate::guest::job(host).to_string(), code).await;
 streams::finish(host).await;
 reply
 };
    let reply = host.timed(work, |_| {}).await.flatten();

    if let Some(mut used) = used {
        used.release();
        // A warming job imports packages, and touches pages. Where those stay in place between calls, that is no gain.
        let job = (packages.is_some() || !*engine::KEEPS_PAGES).then(|| {
            let paths = Vec::from_iter(packages.iter().map(|_| "/packages"));
            json!({"mode": "warm", "imports": imports, "paths": paths, "cwd": key.cwd, "env": host.base_environment()})
        });
        let depth = if job.is_some() { 1 } else { 3 };
        wasm.spares.replace(key, used, depth, || {
            errand::spare(sandbox.clone(), language, packages.clone(), host.places.project.clone(), job.clone())
        });
    }
    reply
}

/// Mounts what the job needs, and gives its packages and the entry's code.
async fn prepare(
    sandbox: &Arc<Sandbox>,
    host: &Host,
    language: Language,
) -> Result<(Option<Arc<Tree>>, Vec<u8>), CallError> {
    let program = &host.job.program;
    sandbox.wasm.guest(language).await?;
    if language == Language::Javascript {
        host.disk.mount(guests::JAVASCRIPT_LIBRARY.clone());
        let entry = program.sources().file(&format!("/tool/{}", program.entry()));
        return Ok((None, entry.map(Vec::from).unwrap_or_default()));
    }
    host.disk.mount(guests::PYTHON_LIBRARY.clone());
    let packages = match program.packages.is_empty() {
        true => None,
        false => Some(Box::pin(sandbox.pure_packages(&program.packages)).await?),
    };
    packages.iter().for_each(|tree| host.disk.mount(tree.clone()));
    // Bytecode pays only from the second run on.
    if program.runs.fetch_add(1, Ordering::Relaxed) == 0 {
        return Ok((packages, Vec::new()));
    }
    let compiled = program.compiled.get_or_init(|| Box::pin(bytecode(sandbox, program))).await;
    host.disk.mount(compiled.clone());
    let entry = format!("/tool/{}", program.entry().trim_end_matches(".py"));
    let folder = parent(&entry);
    let code = compiled.file(&format!("{folder}/__pycache__{}.cpython-314.pyc", &entry[folder.len()..]));
    Ok((packages, code.map(Vec::from).unwrap_or_default()))
}

/// The program's files with their bytecode beside them. If compiling fails, the call itself will say why.
async fn bytecode(sandbox: &Arc<Sandbox>, program: &Program) -> Arc<Tree> {
    let (mut code, mut all) = (Tree::default(), Tree::clone(program.sources()));
    for (path, bytes) in program
        .sources()
        .files()
        .filter(|(path, _)| path.ends_with(".py") && !toolcrib_format::Skill::is_test_file(path))
    {
        code.add(path, bytes);
    }
    for (path, bytes) in compile(sandbox, &["/tool", "/libraries"], code).await.unwrap_or_default().files() {
        all.add(path, bytes);
    }
    Arc::new(all)
}

fn imported_from(program: &Program, packages: &Tree) -> Vec<String> {
    let provides = |tree: &Tree, folder: &str, top: &str| {
        tree.holds(&format!("{folder}/{top}")) || tree.holds(&format!("{folder}/{top}.py"))
    };
    let is_package = |module: &&String| {
        let top = module.split('.').next().unwrap_or_default();
        provides(packages, "/packages", top) && !provides(program.sources(), "/tool", top)
    };
    program.imports.iter().filter(is_package).cloned().collect()
}
