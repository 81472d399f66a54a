//! The WebAssembly runtimes: Python, hybrid and JavaScript, each call in a fresh instance of a prebuilt interpreter.

mod engine;
mod errand;
mod file_streams;
mod filesystem;
mod guests;
mod image;
mod instance;
mod readings;
mod snapshots;
mod spares;
mod working_set;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use engine::Allocation;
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

/// An engine, and each language's guest in it.
#[derive(Default)]
struct Loaded {
    engine: OnceLock<Result<(Engine, engine::Ticker), CallError>>,
    guests: [OnceLock<Loading>; 2],
}

pub(crate) struct Interpreters {
    cache: Cache,
    /// For each [`Allocation`].
    loaded: [Loaded; 2],
    snapshots: snapshots::Snapshots,
    compiling: Arc<AtomicUsize>,
    slots: Arc<Semaphore>,
    spares: Spares,
}

impl Interpreters {
    pub fn new(cache: Cache) -> Self {
        Self {
            cache,
            loaded: Default::default(),
            snapshots: Default::default(),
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
            Some(language) => self.guest(language, Allocation::Pooled).await.map(drop),
            None => Ok(()),
        }
    }

    fn engine(&self, allocation: Allocation) -> Result<&(Engine, engine::Ticker), CallError> {
        let start = || {
            let engine =
                engine::create(allocation).map_err(|error| failed(format!("the sandbox cannot start: {error:#}")))?;
            let ticker = engine::Ticker::start(&engine);
            Ok((engine, ticker))
        };
        self.loaded[allocation as usize].engine.get_or_init(start).as_ref().map_err(Clone::clone)
    }

    /// The loading is shared, so that it goes on when the call that started it is cancelled.
    async fn guest(&self, language: Language, allocation: Allocation) -> Result<InstancePre<State>, CallError> {
        let engine = &self.engine(allocation)?.0;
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
        self.loaded[allocation as usize].guests[language as usize].get_or_init(start).clone().await
    }

    async fn instantiate(
        &self,
        language: Language,
        allocation: Allocation,
        host: Arc<Host>,
    ) -> Result<Instance, CallError> {
        let guest = self.guest(language, allocation).await?;
        let slot = self.slots.clone().acquire_owned().await.map_err(|error| failed(error.to_string()))?;
        Instance::new(&guest, allocation, host, slot).await
    }

    /// A new instance, in the state of the key's snapshot if it has one.
    async fn start(&self, key: &Key, host: Arc<Host>) -> Result<Instance, CallError> {
        let Some(image) = &key.snapshot else { return self.instantiate(key.language, Allocation::Pooled, host).await };
        let mut instance = self.instantiate(key.language, Allocation::OnDemand, host).await?;
        instance.restore(image).await?;
        Ok(instance)
    }

    async fn execute(&self, instance: &mut Instance, job: String, code: Vec<u8>) -> Result<Reply, CallError> {
        let _ticking = self.engine(instance.allocation)?.1.hold();
        protocol::reply(&instance.run(job, code).await?)
    }
}

pub(crate) async fn run(sandbox: &Arc<Sandbox>, host: &Arc<Host>) -> Result<Reply, CallError> {
    let (wasm, program) = (&sandbox.wasm, &host.job.program);
    let language = Language::of(program.runtime()).unwrap_or(Language::Python);
    let (snapshot, code) = host.job.control.unless_stopped(prepare(sandbox, host, language)).await??;
    let key = Key { language, cwd: host.places.project.clone(), time_zone: host.time_zone.clone(), snapshot };

    let mut used = None;
    let work = async {
        let instance = match wasm.spares.take(&key).await {
            Some(spare) => spare,
            None => wasm.start(&key, host.clone()).await?,
        };
        let instance = used.insert(instance);
        instance.assign(host.clone())?;
        let reply = wasm.execute(instance, crate::guest::job_text(host, &crate::guest::job(host))?, code).await;
        streams::finish(host).await;
        reply
    };
    let reply = host.timed(work, |_| {}).await.flatten();

    if let Some(mut used) = used {
        used.release();
        if let (Some(image), crate::Task::Call { .. }) = (&key.snapshot, &host.job.task) {
            image.working_set.get_or_init(|| used.working_set());
        }
        // A warming job touches pages. Where those stay in place between calls, or are copied ahead, that is no gain.
        let job = (!*engine::KEEPS_PAGES && key.snapshot.is_none())
            .then(|| json!({"mode": "warm", "cwd": key.cwd, "env": host.base_environment()}));
        let depth = match (&key.snapshot, &job) {
            (Some(_), _) => 2,
            (None, Some(_)) => 1,
            (None, None) => 3,
        };
        wasm.spares.replace(key.clone(), used, depth, || errand::spare(sandbox.clone(), key.clone(), job.clone()));
    }
    reply
}

/// Mounts what the job needs, and gives the snapshot to start from and the entry's code.
async fn prepare(
    sandbox: &Arc<Sandbox>,
    host: &Host,
    language: Language,
) -> Result<(Option<Arc<image::Image>>, Vec<u8>), CallError> {
    let program = &host.job.program;
    if language == Language::Javascript {
        sandbox.wasm.guest(language, Allocation::Pooled).await?;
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
    let snapshot = snapshots::for_job(sandbox, host, packages.as_ref()).await;
    // Compiling the guest is not the tool's time.
    sandbox.wasm.guest(language, if snapshot.is_some() { Allocation::OnDemand } else { Allocation::Pooled }).await?;
    // Bytecode pays only from the second run on.
    if program.runs.fetch_add(1, Ordering::Relaxed) == 0 {
        return Ok((snapshot, Vec::new()));
    }
    let compiled = program.compiled.get_or_init(|| Box::pin(bytecode(sandbox, program))).await;
    host.disk.mount(compiled.clone());
    let entry = format!("/tool/{}", program.entry().trim_end_matches(".py"));
    let folder = parent(&entry);
    let code = compiled.file(&format!("{folder}/__pycache__{}.cpython-314.pyc", &entry[folder.len()..]));
    Ok((snapshot, code.map(Vec::from).unwrap_or_default()))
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
