//! Has `guests/build.py` make the guests, and tells the crate where they are.

mod link;
mod merge;
mod snapshot;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Cargo reruns this script for any change under a watched folder, so caches and tests are left out.
fn watch(folder: &Path, sources: &mut Vec<PathBuf>) {
    for entry in std::fs::read_dir(folder).expect("the guests folder is readable").flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if name.starts_with('.') || ["node_modules", "__pycache__", "tests", "README.md"].contains(&name.as_str()) {
            continue;
        }
        if path.is_dir() {
            watch(&path, sources);
        } else {
            println!("cargo::rerun-if-changed={}", path.display());
            sources.push(path);
        }
    }
}

fn main() {
    let variable = |name| PathBuf::from(std::env::var_os(name).expect("cargo sets it"));
    let (guests, out) = (variable("CARGO_MANIFEST_DIR").join("../../guests"), variable("OUT_DIR"));
    let mut sources = Vec::new();
    watch(&guests, &mut sources);

    let python = if cfg!(windows) { "python" } else { "python3" };
    let built = Command::new(python).arg(guests.join("build.py")).stderr(Stdio::inherit()).output();
    let built = built.expect("building the guests needs Python 3.9 or newer on the PATH");
    assert!(built.status.success(), "guests/build.py failed");
    let artefacts: BTreeMap<String, PathBuf> = serde_json::from_slice(&built.stdout).expect("build.py prints JSON");
    for (name, mut path) in artefacts {
        println!("cargo::rerun-if-changed={}", path.display());
        let mut bytes = std::fs::read(&path).expect("build.py made it");
        if name == "python.wasm" {
            bytes = link::link(&bytes).expect("the Python guest can be linked");
            path = out.join(&name);
            std::fs::write(&path, &bytes).expect("OUT_DIR is writable");
        }
        let name = name.replace(['.', '-'], "_").to_uppercase();
        println!("cargo::rustc-env=GUEST_{name}={}", path.display());
        println!("cargo::rustc-env=GUEST_{name}_CRC={}", crc32fast::hash(&bytes));
    }

    // The native runtime runs the Python runner from source.
    sources.sort();
    let runner = sources.iter().filter_map(|path| {
        let relative = path.strip_prefix(guests.join("python")).ok()?.to_str()?.replace('\\', "/");
        relative.ends_with(".py").then(|| format!("({relative:?}, include_str!({path:?})),"))
    });
    std::fs::write(out.join("python_runner.rs"), format!("&[{}]", runner.collect::<String>()))
        .expect("OUT_DIR is writable");
}
