//! The window's methods: each by name, from JSON to JSON. Both of its transports call [`dispatch`].
//! Only a person's face may reach this module, because it approves, grants and changes settings.

mod typescript;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use toolcrib_agent::Transcript;
use toolcrib_format::{
    Ask, AuditEntry, AuditVerdict, Conversation, Dialect, Digest, Gap, GapReport, HeldAnswer, HeldCall, LineComment,
    Permission, Permissions, Profile, Proposal, ProposalId, ProposalState, ProposalSummary, Rating, RunControl,
    RunDetail, RunId, RunKind, RunState, RunSummary, Runtime, ScheduledTask, Token, Version,
};
use toolcrib_library::{
    Error, ErrorCode, ItemOutcome, NewToken, ProfileView, Result, Revert, SignInOptions, StoredSecret,
};
use toolcrib_review::{Comparison, Erased, FileDiff, RealTrial, Review, SimilarTool};
use toolcrib_runner::{Benchmark, CallOutcome, Mode};
use toolcrib_search::knowledge::Filter as KnowledgeFilter;
use toolcrib_store::{AuditFilter, RunFilter};
use ts_rs::TS;

pub use self::typescript::typescript;
use crate::backup::Backup;
use crate::connect::servers::FoundServer;
use crate::import::clients::FoundSkill;
use crate::knowledge::{Collection, KnowledgeEntry, KnowledgeHit};
use crate::overview::{Overview, Settings};
use crate::search::{SearchAnswer, SearchStatus};
use crate::sign_in::{BegunSignIn, SignInTarget, SignedIn};
use crate::team::Team;
use crate::upstream::UpstreamView;
use crate::{
    Connecting, Creating, CreationLog, ImportReport, NewKnowledge, NewUpstream, Pack, RiskyStep, SearchFilter,
    ToolDetail, ToolSummary, Workbench,
};

/// Declares each method once, and makes from that its dispatch and its TypeScript signature.
macro_rules! methods {
    ($w:ident, $person:ident; $($(#[doc = $doc:literal])* $name:ident($($param:ident: $type:ty),*) -> $answer:ty = $body:expr;)*) => {
        /// Answers with the text of the JSON.
        pub async fn dispatch($w: &Workbench, method: &str, params: Value) -> Result<String> {
            let $person = $w.authority()?;
            match method {
                $(stringify!($name) => {
                    #[derive(Deserialize)]
                    #[serde(deny_unknown_fields)]
                    struct Params { $($param: $type),* }
                    let Params { $($param),* } = serde_json::from_value(params)
                        .map_err(|error| Error::new(ErrorCode::InvalidInput, error.to_string()))?;
                    let answer: Result<$answer> = Box::pin(async { $body }).await;
                    Ok(serde_json::to_string(&answer?)?)
                })*
                _ => Err(Error::new(ErrorCode::NotFound, format!("there is no method {method:?}"))),
            }
        }

        fn describe(out: &mut typescript::Declarations) {
            $(
                let params = [$(out.parameter::<$type>(stringify!($param))),*];
                out.method::<$answer>(stringify!($name), &[$($doc),*], &params);
            )*
        }
    };
}

/// A proposal as it was on the screen.
#[derive(Deserialize, TS)]
pub struct Seen {
    pub id: ProposalId,
    pub digest: Digest,
}

methods! { w, person;
    overview() -> Overview = w.overview();
    /// What went wrong unattended, or is set wrongly, and is still so.
    notices() -> Vec<toolcrib_format::Notice> = w.notices();
    dismiss_welcome() -> () = w.dismiss_welcome();

    /// Most urgent first. With no `states`, every open proposal.
    proposals(states: Option<Vec<ProposalState>>) -> Vec<ProposalSummary> = w.reviews().proposals(&states.unwrap_or_default());
    review(id: ProposalId, against_revision: Option<u32>) -> Review = w.reviews().review(id, against_revision);
    mark_seen(id: ProposalId, revision: u32) -> () = w.reviews().mark_seen(id, revision);
    /// Refuses with `DIGEST_MISMATCH` unless `digest` is the newest revision's.
    /// With `ask`, also sets whether its calls wait for a person.
    approve(id: ProposalId, digest: Digest, ask: Option<Ask>) -> Proposal = w.reviews().approve_and_ask(person, id, Some(&digest), ask).await;
    /// Refuses each one that has any permission.
    approve_many(items: Vec<Seen>) -> Vec<ItemOutcome> = w.reviews().approve_many(person, items.into_iter().map(|seen| (seen.id, seen.digest))).await;
    /// Also refuses an idea that has no code.
    reject(id: ProposalId, message: String) -> Proposal = w.reviews().reject(person, id, &message);
    request_changes(id: ProposalId, message: String, comments: Vec<LineComment>) -> Proposal = w.reviews().request_changes(person, id, &message, comments);
    reopen(id: ProposalId) -> Proposal = w.reviews().reopen(person, id).await;
    accept_idea(id: ProposalId, message: String) -> Proposal = w.reviews().accept_idea(person, id, &message);
    /// Takes back the last approval, rejection, request for changes or acceptance of an idea.
    undo(id: ProposalId) -> Proposal = w.reviews().undo(person, id).await;
    /// Takes back these approvals, and leaves any that has since been replaced.
    undo_approvals(items: Vec<Seen>) -> Vec<ItemOutcome> = w.reviews().undo_approvals(person, items.into_iter().map(|seen| (seen.id, seen.digest)).collect()).await;
    /// With no `fingerprint`, waives each finding of the rule.
    waive(id: ProposalId, rule: String, fingerprint: Option<String>, reason: String) -> Proposal = w.reviews().waive(person, id, &rule, fingerprint.as_deref(), &reason);
    undo_waiver(id: ProposalId, fingerprint: String) -> Proposal = w.reviews().undo_waiver(person, id, &fingerprint);
    /// Files the reviewer's edits as a revision and waits for its checks. Approving it is a second step.
    revise(id: ProposalId, digest: Digest, files: BTreeMap<String, String>, permissions: Option<Permissions>) -> Proposal = w.reviews().revise(person, id, &digest, files, permissions).await;
    recheck(id: ProposalId) -> Proposal = w.reviews().recheck(id).await;
    /// Runs on the examples' fixtures; or, with `permissions` (some of those declared), once for real.
    /// A real trial waits for a person before it changes anything, unless `ask` is false.
    try_proposal(id: ProposalId, digest: Digest, function: String, args: Value, permissions: Option<Permissions>, ask: Option<bool>) -> CallOutcome = {
        let real = |permissions| RealTrial { authority: person, permissions, asks: ask != Some(false), control: Default::default(), listener: None };
        w.reviews().try_proposal(id, &digest, &function, args, permissions.map(real)).await
    };

    /// Has the configured model write a proposal that has no code, or has failed. It can take minutes.
    generate(id: ProposalId) -> Proposal = w.generator().generate(id).await;

    /// By meaning and keyword, among enabled tools. The first one starts the model's download; `search_status` follows that.
    search(query: String, filter: Option<SearchFilter>, limit: usize) -> SearchAnswer = w.search().find(&query, &filter.unwrap_or_default(), limit).await;
    /// Changes with each change of the kind `search`.
    search_status() -> SearchStatus = Ok(w.search().search_status());
    /// Fetches the model if need be, and waits until every tool is indexed. Answers with their number.
    index() -> usize = w.search().index().await;
    similar_tools(name: String) -> Vec<SimilarTool> = w.search().similar_tools(&name);
    rate(name: String, rating: u8, comment: Option<String>) -> Rating = w.search().rate(&name, rating, comment.as_deref());
    /// Writes the library as web pages, and answers with the index's path.
    write_catalogue(folder: PathBuf) -> PathBuf = w.tools().write_catalogue(&folder);

    /// Neither met nor dismissed, most frequent first.
    gaps() -> Vec<Gap> = w.gaps().list();
    dismissed_gaps() -> Vec<Gap> = w.gaps().dismissed();
    /// The one that a request counts towards, dismissed or not.
    gap_of(request: String) -> Option<Gap> = w.gaps().gap_of(&request);
    /// Also records it, if it is one.
    detect_gap(request: String) -> GapReport = w.gaps().detect_gap(&request).await;
    dismiss_gap(id: i64, dismissed: bool) -> () = w.gaps().dismiss_gap(id, dismissed);
    /// From a template or the model if there is one; else the proposal needs code. With no `name`, refuses a request that a live tool meets.
    create(request: String, name: Option<String>) -> Proposal = w.generator().create(&request, Creating { name, ..Creating::default() }).await;
    creation_log() -> CreationLog = w.gaps().creation_log();

    collections() -> Vec<Collection> = w.knowledge().collections().await;
    knowledge_entries(collection: String) -> Vec<KnowledgeEntry> = w.knowledge().knowledge_entries(&collection).await;
    knowledge_text(collection: String, entry: String) -> String = w.knowledge().knowledge_text(&collection, &entry).await;
    /// `limit` is from 1 to 50. Refuses with `STALE` a collection that has to be reindexed.
    search_knowledge(collection: String, query: String, filter: Option<KnowledgeFilter>, limit: usize) -> Vec<KnowledgeHit> = w.knowledge().search_knowledge(&collection, &query, &filter.unwrap_or_default(), limit).await;
    /// Makes the collection if it is not there, and answers with the entry's id.
    add_knowledge(collection: String, entry: NewKnowledge) -> String = w.knowledge().add_knowledge(&collection, entry).await;
    /// Files and folders on the machine that Toolcrib runs on.
    add_knowledge_files(collection: String, paths: Vec<PathBuf>, kind: Option<String>, tags: Vec<String>) -> Vec<ItemOutcome> = w.knowledge().add_knowledge_files(&collection, &paths, kind, tags).await;
    /// With no `entry`, the whole collection.
    delete_knowledge(collection: String, entry: Option<String>) -> () = w.knowledge().delete_knowledge(&collection, entry.as_deref()).await;
    reindex_knowledge(collection: String) -> usize = w.knowledge().reindex_knowledge(&collection).await;

    tools() -> Vec<ToolSummary> = w.tools().list();
    tool(name: String, version: Option<Version>) -> ToolDetail = w.tools().tool(&name, version);
    compare_files(name: String, from: Version, to: Version) -> Vec<FileDiff> = w.reviews().compare_files(&name, from, to);
    /// Runs both versions, so it can take a few seconds.
    compare(name: String, from: Version, to: Version) -> Comparison = w.reviews().compare(&name, from, to).await;
    rollback(name: String, version: Version) -> ToolSummary = { w.reviews().rollback(person, &name, version).await?; w.tools().tool_summary(&name) };
    set_enabled(name: String, enabled: bool) -> ToolSummary = { w.library().set_enabled(person, &name, enabled)?; w.tools().tool_summary(&name) };
    set_recording(name: String, recording: bool, confirmed: Option<bool>) -> () = w.confirm(RiskyStep::SetRecording { tool: &name, recording }, confirmed).and_then(|()| w.library().set_recording(person, &name, recording));
    /// Lets a native tool run where it cannot be confined.
    set_unconfined(name: String, allowed: bool, confirmed: Option<bool>) -> () = w.confirm(RiskyStep::SetUnconfined { tool: &name, allowed }, confirmed).and_then(|()| w.library().set_unconfined(person, &name, allowed));
    remove_tool(name: String, confirmed: Option<bool>) -> () = { w.confirm(RiskyStep::RemoveTool { tool: &name }, confirmed)?; w.reviews().remove_tool(person, &name).await };
    /// Also one that was removed, or never approved.
    erase_tool(name: String, confirmed: Option<bool>) -> Erased = w.confirm(RiskyStep::EraseTool { tool: &name }, confirmed).and_then(|()| w.reviews().erase_tool(person, &name));
    /// Refuses one that became a version.
    erase_proposal(id: ProposalId, confirmed: Option<bool>) -> Erased = w.confirm(RiskyStep::EraseProposal { id }, confirmed).and_then(|()| w.reviews().erase_proposal(person, id));
    /// For `read`, `write`, `create`, `net` and `tcp`.
    grant(name: String, permissions: Vec<Permission>) -> Permissions = w.library().grant(person, &name, &permissions);
    revoke(name: String, permissions: Vec<Permission>) -> Permissions = w.library().revoke(person, &name, &permissions);
    /// `name` is a function's served name.
    call(name: String, args: Value, dry_run: Option<bool>) -> CallOutcome =
        Ok(w.runner().call_as_person(&name, args, if dry_run == Some(true) { Mode::DryRun } else { Mode::Real }).await);
    set_ask(name: String, ask: Ask) -> () = w.library().set_ask(person, &name, ask);
    /// The calls that wait for a person, oldest first.
    held() -> Vec<HeldCall> = w.library().held(person);
    /// With `always`, its tool is no longer asked about. Refuses with `WRONG_STATE` a call that no longer waits.
    allow(id: i64, always: Option<bool>) -> () =
        w.library().answer_held(person, id, if always == Some(true) { HeldAnswer::Always } else { HeldAnswer::Allow }, None).map(drop);
    deny(id: i64, message: String) -> () = w.library().answer_held(person, id, HeldAnswer::Deny { reason: message }, None).map(drop);
    preview_revert(run: RunId) -> Revert = w.library().preview_revert(person, run);
    /// Puts back all the files that a run changed. Refuses with `WRONG_STATE` if any has changed since.
    revert(run: RunId) -> Revert = w.library().revert(person, run);
    /// All that would enter the skill if this recorded call were kept as an example.
    preview_example(run: RunId) -> toolcrib_review::ExamplePreview = w.reviews().preview_example(person, run).await;
    /// Proposes a version that has that example. `digest` is the preview's.
    keep_example(run: RunId, digest: Digest) -> Proposal = w.reviews().keep_example(person, run, &digest).await;
    /// With no `args`, calls the function's first example.
    bench(name: String, args: Option<Value>, runs: u32, confirmed: Option<bool>) -> Benchmark = { w.confirm(RiskyStep::Bench { tool: &name, real: args.is_some(), runs }, confirmed)?; w.runner().bench(&name, args, runs).await };
    /// Starts a live tool's checks, and answers at once.
    start_test(name: String) -> RunId = w.reviews().start_test(&name);
    packs() -> Vec<Pack> = w.packs().list();
    /// A skill of an added pack waits for review, unless a trusted key approved it or `approve` is given.
    install_pack(name: String, only: Option<Vec<String>>, approve: Option<bool>) -> Vec<ItemOutcome> = w.packs().install_pack(person, &name, &only.unwrap_or_default(), approve == Some(true)).await;
    /// Makes a git repository of skills a pack, and answers with its name.
    add_pack(url: String, name: Option<String>) -> String = w.packs().add_pack(person, &url, name.as_deref()).await;
    remove_pack(name: String) -> () = w.packs().remove_pack(person, &name);
    update_packs() -> Vec<ItemOutcome> = w.packs().update_packs(person).await;
    /// A file, folder or zip on the machine that Toolcrib runs on, or a git URL.
    import(source: String, approve: bool) -> ImportReport = w.importer().import(&source, approve).await;
    /// Of the live tools: a list, or for `prompt` its text.
    definitions(format: Dialect) -> Value = Ok(format.write(&w.library().definitions()?));
    found_skills() -> Vec<FoundSkill> = w.importer().found_skills();
    scripts(name: String) -> Vec<String> = w.importer().scripts(&name);
    propose_script(name: String, path: String, permissions: Permissions, dependencies: Vec<String>) -> Proposal = w.importer().propose_script(&name, &path, &permissions, &dependencies).await;
    /// Starts or stops keeping the approved skills in another program's folder.
    set_mirror(folder: PathBuf, kept: bool) -> Vec<ItemOutcome> = w.library().set_mirror(person, &folder, kept);
    /// Proposes a skill folder or a spec file on the machine that Toolcrib runs on.
    propose_path(path: PathBuf) -> Proposal = w.generator().propose_path(&path).await;
    /// Writes `folder/<skill>/` and answers with that path.
    export(name: String, folder: PathBuf) -> PathBuf = w.library().export(&name, &folder);
    /// Writes a small working tool into `folder/<skill>/`, by default in the library's own, and answers with that path.
    new_tool(name: String, runtime: Runtime, folder: Option<PathBuf>) -> PathBuf = w.tools().new_tool(&name, runtime, folder.as_deref());

    /// Newest first.
    runs(tool: Option<String>, kind: Option<RunKind>, state: Option<RunState>, before: Option<RunId>, limit: u32) -> Vec<RunSummary> = w.runs().list(RunFilter { tool, kind, state, before, limit });
    run(id: RunId) -> RunDetail = w.runs().run(id);
    control_run(id: RunId, control: RunControl) -> () = w.runs().control_run(id, control);
    /// Starts it again, and answers at once with the new run. A trial cannot be repeated.
    rerun(id: RunId) -> RunId = w.runs().rerun(id).await;

    /// Newest first. Each word of `text` is looked for in the actor, the action, the subject and the detail.
    audit(text: Option<String>, actions: Option<Vec<String>>, before: Option<i64>, limit: u32) -> Vec<AuditEntry> = w.library().audit(&AuditFilter { text, actions: actions.unwrap_or_default(), before, limit });
    verify_audit() -> AuditVerdict = w.library().verify_audit();
    /// The whole chain as JSON Lines.
    export_audit() -> String = w.library().export_audit();

    upstreams() -> Vec<UpstreamView> = w.upstreams().list();
    /// Starts the server to ask for its tools.
    add_upstream(server: NewUpstream) -> Proposal = w.upstreams().add_upstream(person, server).await;
    /// The servers that the clients' settings name.
    found_servers() -> Vec<FoundServer> = w.upstreams().found_servers();
    /// Refuses with `DIGEST_MISMATCH` an entry that has changed since it was listed.
    add_found_server(path: String, name: String, digest: Digest) -> Proposal = w.upstreams().add_found_server(person, &path, &name, &digest).await;
    /// With no `options`, those of the last sign-in. The face opens the address, and then calls `finish_sign_in`.
    begin_sign_in(target: SignInTarget, options: Option<SignInOptions>, confirmed: Option<bool>) -> BegunSignIn = { w.confirm(RiskyStep::SignIn { target: &target }, confirmed)?; w.sign_ins().begin(person, target, options.unwrap_or_default()).await };
    /// Waits for the browser. Refuses with `WRONG_STATE` once it is cancelled.
    finish_sign_in(id: u32) -> SignedIn = w.sign_ins().finish(person, id).await;
    cancel_sign_in(id: u32) -> () = { w.sign_ins().cancel(id); Ok(()) };
    /// Ends an `add_upstream` or `add_found_server` of this name that still waits for the server, so that it files nothing.
    cancel_add_upstream(name: String) -> () = { w.upstreams().cancel_add(&name); Ok(()) };
    refresh_upstreams() -> Vec<ItemOutcome> = w.upstreams().refresh_upstreams().await;
    profiles() -> Vec<ProfileView> = w.profiles();
    save_profile(name: String, profile: Profile) -> () = w.library().save_profile(person, &name, &profile);
    remove_profile(name: String) -> () = w.library().remove_profile(person, &name);
    tokens() -> Vec<Token> = w.library().tokens();
    add_token(name: String, profile: Option<String>, per_minute: u32) -> NewToken = w.library().add_token(person, &name, profile, per_minute, None);
    remove_token(name: String) -> () = w.library().remove_token(person, &name);
    team() -> Team = w.team().status();
    /// With no `key`, takes the trust away.
    trust(name: String, key: Option<String>, confirmed: Option<bool>) -> () = w.confirm(RiskyStep::Trust { name: &name, key: key.as_deref() }, confirmed).and_then(|()| w.library().trust(person, &name, key.as_deref()));
    sync(remote: Option<String>) -> Vec<ItemOutcome> = w.team().sync(person, remote.as_deref()).await;
    /// `target` is a new file, or a folder to make one in.
    backup(target: PathBuf) -> Backup = w.backup(&target);

    /// Newest first.
    conversations() -> Vec<Conversation> = w.agent().conversations();
    /// With the messages from the id `from` on.
    conversation(id: i64, from: Option<i64>) -> Transcript = w.agent().conversation(id, from.unwrap_or(0));
    start_conversation(task: String, profile: Option<String>) -> i64 = w.agent().start_conversation(&task, profile.as_deref());
    /// Interjects, or continues one that has ended. With no text, goes on from where it was cut short.
    say(id: i64, text: String) -> () = w.agent().say(id, &text);
    control_conversation(id: i64, control: RunControl) -> () = w.agent().control_conversation(id, control);
    delete_conversation(id: i64) -> () = w.agent().delete_conversation(id);
    tasks() -> Vec<ScheduledTask> = w.agent().tasks();
    /// Answers with its conversation.
    run_task(id: i64) -> i64 = w.agent().run_task(id);
    delete_task(id: i64) -> () = w.agent().delete_task(id);

    settings() -> Settings = w.settings();
    /// `key` is any field of the settings but `skills_folder`, `secrets` and `clients`.
    set_setting(key: String, value: Value, confirmed: Option<bool>) -> () = { w.confirm(RiskyStep::SetSetting { key: &key, value: &value }, confirmed)?; w.library().set_setting(person, &key, value) };
    set_secret(name: String, value: String, confirmed: Option<bool>) -> StoredSecret = w.confirm(RiskyStep::SetSecret { name: &name }, confirmed).and_then(|()| w.library().set_secret(person, &name, &value));
    remove_secret(name: String, confirmed: Option<bool>) -> () = w.confirm(RiskyStep::RemoveSecret { name: &name }, confirmed).and_then(|()| w.library().remove_secret(person, &name));
    connect(clients: Vec<String>) -> Vec<ItemOutcome> = Ok(w.clients().connect(Some(person), &clients, Default::default()));
    disconnect(clients: Vec<String>) -> Vec<ItemOutcome> = Ok(w.clients().connect(Some(person), &clients, Connecting { remove: true, ..Connecting::default() }));
}
