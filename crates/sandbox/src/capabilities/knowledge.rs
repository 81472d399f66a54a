//! Knowledge collections for tools: only those that the permissions name.

use serde_json::{Value, json};
use toolcrib_format::effect::shown_value;
use toolcrib_format::{CallError, Effect, HostRule, KnowledgeStore, Permission, PermissionKind};

use crate::host::Host;
use crate::{KnowledgeRequest, World};

/// The server that the manifest names for a collection. It gets the texts and a key, so it needs the permissions for both.
fn store_of<'a>(host: &'a Host, collection: &str) -> Result<Option<&'a KnowledgeStore>, CallError> {
    let manifest = host.job.program.skill.manifest.as_ref();
    let Some(store) = manifest.and_then(|manifest| manifest.stores.get(collection)) else { return Ok(None) };
    let server = HostRule::of_url(&store.url).map_err(|problem| crate::failed(problem.to_string()))?;
    let secret =
        store.secret.iter().map(|name| Permission::new(PermissionKind::Secrets, format!("{name} to {server}")));
    let granted = host.job.permissions.entries();
    for needed in secret.chain([Permission::new(PermissionKind::Net, &server)]) {
        if !granted.contains(&needed) {
            return Err(host.journal.deny(
                &needed.value,
                format!("the server of {collection} needs {needed}"),
                &needed,
            ));
        }
        host.journal.allow(needed.kind, &needed.value, &needed);
    }
    Ok(Some(store))
}

pub(crate) async fn answer(host: &Host, collection: &str, request: KnowledgeRequest) -> Result<Value, CallError> {
    let needed = Permission::new(PermissionKind::Knowledge, collection);
    if !host.job.permissions.knowledge.iter().any(|granted| granted == collection) {
        return Err(host.journal.deny(
            collection,
            format!("the tool may not use the collection {collection}"),
            &needed,
        ));
    }
    host.journal.allow(PermissionKind::Knowledge, collection, &needed);
    let changed = |added: Value, deleted| Effect::Knowledge {
        collection: collection.to_owned(),
        added: shown_value(added),
        deleted,
    };
    let change = match &request {
        KnowledgeRequest::Add { content, .. } => Some((changed(content.as_str().into(), None), json!("dry-run"))),
        KnowledgeRequest::Delete { entry } => Some((changed(Value::Null, Some(entry.clone())), json!(true))),
        KnowledgeRequest::Count | KnowledgeRequest::Search { .. } => None,
    };
    if let Some((effect, dry_answer)) = change {
        if host.job.services.is_dry_run() {
            host.journal.effects.note(effect);
            return Ok(dry_answer);
        }
        host.job.permit(&effect).await?;
        host.journal.effects.note(effect);
    }
    let asked = json!({"knowledge": collection, "request": request});
    let World::Fixtures(fixtures) = &host.job.world else {
        let answer = host.job.services.knowledge(collection, store_of(host, collection)?, request).await?;
        host.record(asked, &answer);
        return Ok(answer);
    };
    if let Some(answer) = host.replayed(&asked) {
        return Ok(answer);
    }
    let held = fixtures.knowledge.get(collection).map_or(0, Vec::len);
    let limit = match request {
        KnowledgeRequest::Search { limit, .. } => limit.unwrap_or(10),
        KnowledgeRequest::Count => return Ok(json!({"chunks": held, "entries": held})),
        KnowledgeRequest::Delete { .. } => return Ok(json!(held > 0)),
        KnowledgeRequest::Add { .. } => return Ok(json!("fixture")),
    };
    let Some(texts) = fixtures.knowledge.get(collection) else {
        host.journal.missing_fixture(&format!("the collection {collection}"));
        return Ok(json!([]));
    };
    let hit = |text| {
        json!({
            "entry": "fixture",
            "position": 0,
            "content": text,
            "type": "general",
            "source_path": null,
            "tags": [],
            "score": 1.0,
        })
    };
    Ok(texts.iter().take(limit).map(hit).collect())
}
