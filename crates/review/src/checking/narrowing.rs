//! The least that would allow what a tool was seen to do.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use toolcrib_format::effect::stated_methods;
use toolcrib_format::{Access, Effect, HostRule, NetRule, Permission, PermissionKind, Places};
use url::Url;

/// With more paths than this on one host, one rule covers what they have in common.
const MOST_PATHS: usize = 6;

/// A call's arguments, and what it did.
type Deed = (Value, Vec<Effect>);

/// The deepest folder that holds both.
fn common_folder<'a>(one: &'a str, other: &str) -> &'a str {
    let mut folders = std::iter::successors(Some(one), |path| path.rsplit_once('/').map(|(parent, _)| parent));
    folders.find(|folder| Places::within(other, folder).is_some()).unwrap_or_default()
}

/// The least that would allow `uses`, all of which `declared` allowed.
pub(super) fn narrowed(declared: &Permission, uses: &[&Access], deeds: &[Deed]) -> Vec<Permission> {
    match declared.kind {
        _ if uses.is_empty() => Vec::new(),
        PermissionKind::Read | PermissionKind::Write | PermissionKind::Create => narrowed_folder(declared, uses, deeds),
        PermissionKind::Net => narrowed_net(declared, deeds),
        _ => vec![declared.clone()],
    }
}

fn narrowed_folder(declared: &Permission, uses: &[&Access], deeds: &[Deed]) -> Vec<Permission> {
    let effects = || deeds.iter().flat_map(|(_, effects)| effects);
    let is_whole = effects().all(|effect| !matches!(effect, Effect::More { .. } | Effect::Unseen { .. }));
    let created: Vec<&str> =
        effects().filter(|effect| matches!(effect, Effect::Create { .. })).filter_map(Effect::path).collect();
    let is_altered =
        |path: &str| effects().any(|effect| !matches!(effect, Effect::Create { .. }) && effect.path() == Some(path));
    // A `create` grant for a single file would serve the first call only.
    let is_one_file = created.contains(&declared.value.as_str()) && created.iter().all(|file| *file == declared.value);
    // A new file, or a folder on the way to one.
    let is_new = |path: &&str| {
        declared.kind == PermissionKind::Create
            || is_whole
                && !is_one_file
                && !is_altered(path)
                && created.iter().any(|file| Places::within(file, path).is_some())
    };
    let folder = |paths: &[&str]| {
        let is_way = |path: &&&str| paths.iter().any(|other| other != *path && Places::within(other, path).is_some());
        let parents = paths
            .iter()
            .filter(|path| !is_way(path))
            .map(|path| path.rsplit_once('/').map_or(*path, |(parent, _)| parent));
        let deepest = parents.reduce(common_folder)?;
        Some(if Places::within(deepest, &declared.value).is_some() { deepest } else { &declared.value }.to_owned())
    };
    let is_in = |folder: &Option<String>, path: &str| {
        folder.as_ref().is_some_and(|folder| Places::within(path, folder).is_some())
    };
    let targets = |kind| uses.iter().filter(move |access| access.kind == kind).map(|access| access.target.as_str());
    let (mut new, altered): (Vec<&str>, Vec<&str>) = targets(PermissionKind::Write).partition(is_new);
    let written = folder(&altered);
    new.retain(|path| !is_in(&written, path));
    let made = folder(&new);
    // A `create` grant shows its folders, and the files that the call itself makes.
    let is_shown = |path: &&str| is_in(&written, path) || is_in(&made, path) && is_new(path);
    let read = folder(&targets(PermissionKind::Read).filter(|path| !is_shown(path)).collect::<Vec<_>>());
    let read_kind = if declared.kind == PermissionKind::Create { PermissionKind::Create } else { PermissionKind::Read };
    let kinds = [(PermissionKind::Write, written), (PermissionKind::Create, made), (read_kind, read)];
    kinds.into_iter().filter_map(|(kind, folder)| Some(Permission::new(kind, folder?))).collect()
}

/// The texts and numbers in a call's arguments.
fn argument_texts(args: &Value) -> Vec<String> {
    match args {
        Value::String(text) => text.split('/').filter(|part| !part.is_empty()).map(str::to_lowercase).collect(),
        Value::Number(number) => vec![number.to_string()],
        Value::Array(items) => items.iter().flat_map(argument_texts).collect(),
        Value::Object(fields) => fields.values().flat_map(argument_texts).collect(),
        Value::Null | Value::Bool(_) => Vec::new(),
    }
}

/// A path with `*` for each part that another call would have otherwise: one from its arguments, or one that looks like an id.
fn path_pattern(url: &Url, args: &Value) -> String {
    let texts = argument_texts(args);
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()));
    let varies = |part: &str| {
        let is_given =
            |text: &String| part.to_lowercase() == *text || text.len() > 2 && part.to_lowercase().contains(text);
        part.contains(['%', '*'])
            || part.contains(|c: char| c.is_ascii_digit()) && !is_version(part)
            || texts.iter().any(is_given)
    };
    let mut parts: Vec<&str> = url.path().split('/').map(|part| if varies(part) { "*" } else { part }).collect();
    parts.dedup_by(|one, other| (*one, *other) == ("*", "*"));
    parts.join("/")
}

/// The methods that an effect needs, with its address.
fn requested(effect: &Effect) -> Option<(Vec<String>, Url)> {
    match effect {
        Effect::Request { method, url, headers, body, .. } => {
            let in_body = body["_method"].as_str().map(str::to_uppercase);
            Some((stated_methods(method, url, headers.iter()).into_iter().chain(in_body).collect(), url.parse().ok()?))
        }
        // On fixtures none opens, so its messages are not seen.
        Effect::Connect { address, .. } => Some((
            vec!["GET".to_owned(), "POST".to_owned()],
            format!("http{}", address.strip_prefix("ws")?).parse().ok()?,
        )),
        _ => None,
    }
}

fn narrowed_net(declared: &Permission, deeds: &[Deed]) -> Vec<Permission> {
    let Ok(rule) = NetRule::try_from(declared.value.clone()) else { return vec![declared.clone()] };
    let mut hosts: BTreeMap<String, BTreeMap<String, BTreeSet<String>>> = BTreeMap::new();
    for (args, effects) in deeds {
        for (methods, url) in effects.iter().filter_map(requested) {
            let host =
                HostRule::text_for(url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default());
            let host = if rule.host.name().starts_with('*') { host } else { rule.host.to_string() };
            for method in methods.into_iter().filter(|method| rule.allows(method, &url)) {
                hosts.entry(host.clone()).or_default().entry(path_pattern(&url, args)).or_default().insert(method);
            }
        }
    }
    let mut rules = Vec::new();
    for (host, mut paths) in hosts {
        if paths.len() > MOST_PATHS {
            let common = paths.keys().map(String::as_str).reduce(common_folder).unwrap_or_default();
            paths =
                [(format!("{}*", common.trim_end_matches('*')), paths.values().flatten().cloned().collect())].into();
        }
        let written =
            |(path, methods): (String, BTreeSet<String>)| format!("{} {host}{path}", Vec::from_iter(methods).join(","));
        rules.extend(paths.into_iter().map(written));
    }
    let is_narrower = |text: &String| NetRule::try_from(text.clone()).is_ok_and(|narrow| rule.includes(&narrow));
    let is_whole = deeds.iter().flat_map(|(_, effects)| effects).all(|effect| !matches!(effect, Effect::More { .. }));
    if rules.is_empty() || !is_whole || !rules.iter().all(is_narrower) {
        return vec![declared.clone()];
    }
    rules.into_iter().map(|text| Permission::new(PermissionKind::Net, text)).collect()
}
