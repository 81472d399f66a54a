//! Jobs that the sandbox gives a guest on its own account. They have no grants and run no tool code.

use std::sync::Arc;

use serde_json::{Value, json};
use toolcrib_format::{
    Bundle, CallError, CallResult, Limits, Manifest, Permissions, Places, RunEvent, Skill, SkillName, codes,
};

use super::engine::Allocation;
use super::guests::{Language, PYTHON_LIBRARY};
use super::instance::Instance;
use super::spares::Key;
use crate::disk::Tree;
use crate::host::Host;
use crate::{Control, Job, Program, Sandbox, Services, Task, World};

struct Nothing;

#[async_trait::async_trait]
impl Services for Nothing {
    fn event(&self, _: RunEvent) {}

    async fn call(&self, _: &str, _: Value, _: Control) -> (CallResult, Vec<toolcrib_format::Effect>) {
        (CallError::new(codes::PERMISSION_DENIED, "no tool can be called from here").into(), Vec::new())
    }
}

/// A host with no grants, whose `/tool` holds `source` alone.
fn bare_host(sandbox: &Arc<Sandbox>, source: &str, cwd: String, packages: Option<Arc<Tree>>) -> Arc<Host> {
    let entry = "errand.py".to_owned();
    let skill = Skill {
        name: SkillName::parse("errand").expect("it is a valid name"),
        description: String::new(),
        body: String::new(),
        bundle: Bundle::from_stored([(entry.clone(), source.as_bytes().into())].into()),
        manifest: Some(Manifest { entry, ..Manifest::default() }),
        warnings: Vec::new(),
    };
    let job = Job {
        program: Arc::new(Program::new(skill, Vec::new(), Vec::new(), Vec::new(), str::to_owned)),
        task: Task::Load,
        limits: Limits { timeout_s: 300.0, ..Limits::default() },
        permissions: Permissions::default(),
        world: World::Real {
            places: Places { project: cwd, ..Places::imaginary() },
            protected: Vec::new(),
            unconfined: false,
            changes: Default::default(),
        },
        transaction: None,
        coverage: false,
        record: false,
        fixed_clock: None,
        services: Arc::new(Nothing),
        control: Control::default(),
        nested: 0,
    };
    let host = Host::new(job, &sandbox.resources);
    packages.into_iter().for_each(|tree| host.disk.mount(tree));
    Arc::new(host)
}

async fn run(sandbox: &Sandbox, language: Language, host: &Arc<Host>, job: Value) -> Result<Instance, CallError> {
    if language == Language::Python {
        host.disk.mount(PYTHON_LIBRARY.clone());
    }
    let mut instance = sandbox.wasm.instantiate(language, Allocation::Pooled, host.clone()).await?;
    host.timed(sandbox.wasm.execute(&mut instance, job.to_string(), Vec::new()), |_| {}).await??.answer?;
    Ok(instance)
}

pub(super) async fn spare(sandbox: Arc<Sandbox>, key: Key, warming: Option<Value>) -> Option<Instance> {
    let host = bare_host(&sandbox, "", key.cwd.clone(), None);
    match warming {
        Some(job) => run(&sandbox, key.language, &host, job).await.ok(),
        None => sandbox.wasm.start(&key, host).await.ok(),
    }
}

/// Runs a `preload` job in the project of `caller`, and gives the instance with its report.
pub(super) async fn preload(
    sandbox: &Arc<Sandbox>,
    caller: &Host,
    packages: Option<Arc<Tree>>,
    job: Value,
) -> Result<(Instance, Value), CallError> {
    let host = bare_host(sandbox, "", caller.places.project.clone(), packages);
    host.disk.mount(PYTHON_LIBRARY.clone());
    let mut instance = sandbox.wasm.instantiate(Language::Python, Allocation::OnDemand, host).await?;
    instance.count_readings();
    let limit = crate::preloading::TIMEOUT.min(std::time::Duration::from_secs_f64(caller.job.limits.timeout_s));
    let reply = tokio::time::timeout(limit, sandbox.wasm.execute(&mut instance, job.to_string(), Vec::new())).await;
    let report = reply.map_err(|_| crate::failed("the imports took too long"))??.answer?;
    Ok((instance, report))
}

/// `sources` with bytecode beside each Python file under `roots`.
pub(crate) async fn compile(sandbox: &Arc<Sandbox>, roots: &[&str], sources: Tree) -> Result<Tree, CallError> {
    let host = bare_host(sandbox, "", Places::imaginary().project, None);
    let present: Vec<&str> = roots.iter().copied().filter(|root| sources.holds(root)).collect();
    host.disk.unlock(roots, sources);
    run(sandbox, Language::Python, &host, json!({"mode": "compile", "roots": present})).await?;
    let mut compiled = Tree::default();
    host.disk.memory.lock().files().for_each(|(path, bytes)| compiled.add(path, bytes));
    Ok(compiled)
}

/// Whether a package's module loads in the guest.
pub(crate) async fn try_import(sandbox: &Arc<Sandbox>, packages: Arc<Tree>, module: &str) -> Result<(), CallError> {
    let host = bare_host(
        sandbox,
        &format!("__import__({})", Value::from(module)),
        Places::imaginary().project,
        Some(packages),
    );
    let mut job = crate::guest::job(&host);
    job["paths"] = json!(["/packages"]);
    run(sandbox, Language::Python, &host, job).await.map(drop)
}
