//! Staged changes beside the same changes made directly, on seeded sequences.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use toolcrib_staging::{Error, Folder, Opening, Store, Transaction};

const PATHS: [&str; 8] = ["a", "b", "d", "d/a", "d/b", "d/e", "d/e/a", "e"];

#[derive(Debug)]
enum Change {
    Write(&'static str, String),
    Append(&'static str, String),
    MakeFolder(&'static str),
    RemoveFile(&'static str),
    RemoveFolder(&'static str),
    Rename(&'static str, &'static str),
}

fn changes(seed: u64, count: usize) -> Vec<Change> {
    let mut state = seed;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let change = |number: usize| {
        let (path, other, text) = (PATHS[below(PATHS.len())], PATHS[below(PATHS.len())], format!("{seed}.{number} "));
        match below(9) {
            0 | 1 => Change::Write(path, text),
            2 => Change::Append(path, text),
            3 | 4 => Change::MakeFolder(path),
            5 => Change::RemoveFile(path),
            6 => Change::RemoveFolder(path),
            _ => Change::Rename(path, other),
        }
    };
    (0..count).map(change).collect()
}

fn make_directly(root: &Path, change: &Change) -> io::Result<()> {
    match change {
        Change::Write(path, text) => fs::write(root.join(path), text),
        Change::Append(path, text) => {
            fs::File::options().append(true).create(true).open(root.join(path))?.write_all(text.as_bytes())
        }
        Change::MakeFolder(path) => fs::create_dir(root.join(path)),
        Change::RemoveFile(path) => fs::remove_file(root.join(path)),
        Change::RemoveFolder(path) => fs::remove_dir(root.join(path)),
        Change::Rename(from, to) => fs::rename(root.join(from), root.join(to)),
    }
}

fn stage(root: &Path, transaction: &Transaction, change: &Change) -> io::Result<()> {
    let folder = Folder::open(root, true, transaction)?;
    let writing = Opening { write: true, create: true, ..Opening::default() };
    match change {
        Change::Write(path, text) => {
            folder.open_file(path, Opening { truncate: true, ..writing })?.write_at(Some(0), text.as_bytes())
        }
        Change::Append(path, text) => folder.open_file(path, writing)?.write_at(None, text.as_bytes()),
        Change::MakeFolder(path) => folder.make_folder(path),
        Change::RemoveFile(path) => folder.remove(path, Some(false)),
        Change::RemoveFolder(path) => folder.remove(path, Some(true)),
        Change::Rename(from, to) => folder.rename(from, &folder, to),
    }
}

/// Each file's text, and None for each folder.
fn contents(root: &Path) -> BTreeMap<PathBuf, Option<String>> {
    let entries = walkdir::WalkDir::new(root).min_depth(1).into_iter().flatten().map(walkdir::DirEntry::into_path);
    entries
        .filter_map(|path| Some((path.strip_prefix(root).ok()?.to_owned(), fs::read_to_string(&path).ok())))
        .collect()
}

/// A store, and two folders that hold the same.
fn twins(base: &Path, seed: u64) -> io::Result<(Store, PathBuf, PathBuf)> {
    let (staged, direct) = (base.join("staged"), base.join("direct"));
    for root in [&staged, &direct] {
        fs::create_dir(root)?;
        changes(!seed, 12).iter().for_each(|change| drop(make_directly(root, change)));
    }
    Ok((Store::new(base.join("store")), staged, direct))
}

#[test]
#[cfg_attr(windows, ignore = "Windows renames by other rules than the staging does")]
fn a_commit_gives_what_direct_changes_give_and_a_revert_takes_it_back() {
    for seed in 0..300 {
        let base = tempfile::tempdir().unwrap();
        let (store, staged, direct) = twins(base.path(), seed).unwrap();
        let (before, unit) = (contents(&staged), store.begin());
        for change in changes(seed, 14) {
            let (ours, theirs) = (stage(&staged, unit.transaction(), &change), make_directly(&direct, &change));
            assert_eq!(ours.is_ok(), theirs.is_ok(), "seed {seed}, {change:?}: {ours:?} and {theirs:?}");
        }
        assert_eq!(contents(&staged), before, "seed {seed}");
        let applied = unit.commit().unwrap();
        assert_eq!(contents(&staged), contents(&direct), "seed {seed}");
        if let Some(applied) = applied {
            let name = applied.name();
            applied.keep().unwrap();
            store.revert(&name, || ()).unwrap();
        }
        assert_eq!(contents(&staged), before, "seed {seed}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "Windows renames by other rules than the staging does")]
fn a_failed_inner_call_leaves_only_its_callers_changes() {
    for seed in 0..300 {
        let base = tempfile::tempdir().unwrap();
        let (store, staged, direct) = twins(base.path(), seed).unwrap();
        let unit = store.begin();
        for (round, is_kept) in [(0, true), (1, false), (2, true)] {
            let inner = unit.transaction().nested();
            for change in changes(seed * 3 + round, 6) {
                if stage(&staged, inner.transaction(), &change).is_ok() && is_kept {
                    make_directly(&direct, &change).unwrap();
                }
            }
            if is_kept {
                inner.commit().unwrap();
            }
        }
        unit.commit().unwrap();
        assert_eq!(contents(&staged), contents(&direct), "seed {seed}");
    }
}

#[test]
fn a_file_that_someone_else_made_meanwhile_stops_every_change() {
    let base = tempfile::tempdir().unwrap();
    let (store, root) = (Store::new(base.path().join("store")), base.path().join("files"));
    fs::create_dir(&root).unwrap();
    let unit = store.begin();
    for path in ["a", "b"] {
        stage(&root, unit.transaction(), &Change::Write(path, "ours".to_owned())).unwrap();
    }
    fs::write(root.join("b"), "theirs").unwrap();
    assert!(matches!(unit.commit(), Err(Error::Conflict(paths)) if paths.len() == 1 && paths[0].ends_with("b")));
    assert_eq!(contents(&root), BTreeMap::from([("b".into(), Some("theirs".to_owned()))]));
}

/// On a disk that ignores case, each of these meets one file under two names.
#[test]
fn names_that_differ_in_case_are_taken_as_the_disk_takes_them() {
    let write = |path: &'static str| Change::Write(path, format!("to {path}"));
    let cases = [
        vec![Change::Rename("a", "A")],
        vec![Change::Rename("a", "b"), Change::Rename("b", "A")],
        vec![Change::RemoveFile("a"), write("A")],
        vec![write("a"), Change::Append("A", "more".to_owned())],
    ];
    for case in cases {
        let base = tempfile::tempdir().unwrap();
        let (staged, direct) = (base.path().join("staged"), base.path().join("direct"));
        for root in [&staged, &direct] {
            fs::create_dir(root).unwrap();
            fs::write(root.join("a"), "old").unwrap();
        }
        let unit = Store::new(base.path().join("store")).begin();
        for change in &case {
            stage(&staged, unit.transaction(), change).unwrap();
            make_directly(&direct, change).unwrap();
        }
        unit.commit().unwrap();
        assert_eq!(contents(&staged), contents(&direct), "{case:?}");
    }
}
