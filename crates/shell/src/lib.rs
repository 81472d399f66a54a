//! The shell's worker: a process that interprets bash and has no rights of its own.
//! It asks the host for every file and request, over the messages in [`protocol`]. A script that runs away ends only this process.

mod allocator;
mod alternation;
mod arithmetic;
mod bc;
mod builtin_overrides;
mod confinement;
mod diff;
mod exact;
mod host;
mod interpreter;
mod lent_files;
mod options;
mod printf;
pub mod protocol;
mod quoting;
mod refusals;
mod remote;
mod shared_pipes;
mod source;
mod syntax;
mod text_tools;

use std::sync::{Arc, mpsc};
use std::time::Duration;

use host::Host;
use protocol::{Order, Report};

/// The first argument that makes one of Toolcrib's programs a worker.
pub const WORKER_ARGUMENT: &str = "shell-worker";
/// The exit status of a worker whose script passed its memory limit.
pub const OUT_OF_MEMORY_STATUS: i32 = 86;

const STACK_BYTES: usize = 64 << 20;
const REPORT_MEMORY_EVERY: Duration = Duration::from_millis(10);

/// Serves as a worker and exits, if this process was started as one. Call it first in `main`.
pub fn run_if_worker() {
    if std::env::args_os().nth(1).is_some_and(|word| word == WORKER_ARGUMENT) {
        std::process::exit(i32::from(serve().is_err()));
    }
}

fn serve() -> std::io::Result<()> {
    // The interpreter catches a command's panic. Nobody reads standard error until the end, so it must not fill up.
    std::panic::set_hook(Box::new(|_| {}));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(STACK_BYTES).build()?;
    let host = Arc::new(Host::new()?);
    host.send(&Report::Ready { unconfined: confinement::confine().err() }, &[]);

    let (scripts, queue) = mpsc::channel();
    let (own_host, monitor_host) = (host.clone(), host.clone());
    let monitor = std::thread::Builder::new().spawn(move || report_memory(&monitor_host))?;
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let work = std::panic::AssertUnwindSafe(|| {
            for (script, stdin) in queue {
                monitor.thread().unpark();
                runtime.block_on(interpreter::run(&own_host, script, stdin));
            }
        });
        std::process::exit(i32::from(std::panic::catch_unwind(work).is_err()));
    })?;

    // The end of the input means that the host has gone, which ends a running script too.
    let mut input = std::io::stdin().lock();
    loop {
        match protocol::read_frame(&mut input)? {
            (Order::Run(script), stdin) => {
                allocator::start_counting(script.memory_bytes);
                scripts.send((script, stdin)).map_err(std::io::Error::other)?;
            }
            (Order::Answer { id, answer }, data) => host.deliver(id, answer, data),
        }
    }
}

/// Tells the host how much a running script holds, so that it counts towards the budget of all calls.
fn report_memory(host: &Host) {
    loop {
        std::thread::park();
        let mut reported = 0;
        while allocator::is_counting() {
            std::thread::sleep(REPORT_MEMORY_EVERY);
            let bytes = allocator::in_use();
            if bytes.abs_diff(reported) > 1 << 20 {
                host.send(&Report::Memory(bytes), &[]);
                reported = bytes;
            }
        }
    }
}
