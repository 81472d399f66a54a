// Generated from the Rust types. `UPDATE_GENERATED=1 ./scripts/test` rewrites it.

/**
 * Something that a tool asked the host for, and the host's answer.
 */
export type Access = { kind: PermissionKind, target: string, allowed: boolean, 
/**
 * The manifest line that allows it, or would.
 */
manifest_line: string, };

export type ApiError = { code: ErrorCode, message: string, hint: string | null, };

/**
 * Whether a tool's calls wait for a person.
 */
export type Ask = "off" | "always" | { "calls": number };

export type AuditEntry = { seq: number, at: number, 
/**
 * `person:NAME`, `agent:NAME`, `tool:NAME`, `policy:RULE` or `toolcrib`.
 */
actor: string, 
/**
 * The word of an [`AuditAction`]. It is text here, so that an entry that was tampered with can still be shown.
 */
action: string, subject: string, detail: JsonValue, hash: string, };

export type AuditVerdict = { ok: boolean, entries: number, 
/**
 * The newest hash. Kept elsewhere, it also shows a chain that was rewritten whole.
 */
head: string, first_broken: number | null, reason: string | null, };

export type Backup = { path: string, warnings: Array<string>, };

export type BegunSignIn = { id: number, 
/**
 * What a person is to open. Null with client credentials.
 */
url: string | null, };

/**
 * Seconds, but for `memory`, the most bytes that a call used.
 */
export type Benchmark = { runs: number, mean: number, median: number, p95: number, p99: number, min: number, max: number, memory: number, 
/**
 * They were dry runs, since the tool can change something.
 */
dry: boolean, 
/**
 * What each of those stopped before, if it stopped.
 */
stopped_before: Effect | null, };

export type Bump = "major" | "minor" | "patch";

/**
 * The effects of one call that was made on fixtures.
 */
export type CallEffects = { function: string, args: JsonValue, 
/**
 * It is the call that the agent means to make, and not an example.
 */
is_request: boolean, 
/**
 * The returned value, or `{"error": CODE, "message": ...}`.
 */
answer: JsonValue, effects: Array<Effect>, 
/**
 * The example has `effects` of its own, which these were held to.
 */
asserted: boolean, 
/**
 * What it reached for that no fixture stands in for. A real call may go on from there.
 */
missing_fixture: string | null, };

export type CallError = { code: string, message: string, parameter?: string, expected_type?: string, allowed_range?: string, suggestion?: string, details?: JsonValue, traceback?: string, file?: string, line?: number, };

export type CallOutcome = { 
/**
 * Null when no run was recorded.
 */
run: RunId | null, result: CallResult, 
/**
 * Those of a dry run, or of a call that a tool made. Masked.
 */
effects: Array<Effect>, 
/**
 * What a dry run stopped before, which is the last of its effects.
 */
stopped_before: Effect | null, };

export type CallResult = { status: Status, result: JsonValue, warnings: Array<string>, 
/**
 * Seconds.
 */
execution_time: number, 
/**
 * Bytes.
 */
memory_used: number, tool_version: Version | null, error: CallError | null, 
/**
 * What the tool printed or logged.
 */
logs: string, 
/**
 * Data that the tool gave beside its result.
 */
additional?: JsonValue, 
/**
 * The tool asks the agent's loop to end, with this result as its answer.
 */
break_loop?: boolean, 
/**
 * It is the answer to an earlier call, which the tool asked to have kept.
 */
cached?: boolean, };

/**
 * A write by any process.
 */
export type Change = { kind: ChangeKind, 
/**
 * The id of the proposal or run, or the skill's name. Empty means any of that kind.
 */
key: string, };

/**
 * Any of these may come with a new audit entry.
 */
export type ChangeKind = "proposal" | "tool" | "run" | "settings" | "gap" | "rating" | "knowledge" | "search" | "conversation" | "task" | "held" | "notice";

export type ChangedCall = { function: string, args: JsonValue, 
/**
 * The returned value, or `{"error": CODE, "message": ...}`.
 */
before: JsonValue, after: JsonValue, source: InputSource, 
/**
 * It is a recorded call, or was made from one. Only a person is shown it.
 */
private: boolean, };

/**
 * A call on which two versions do different things.
 */
export type ChangedEffects = { function: string, args: JsonValue, before: Array<Effect>, after: Array<Effect>, 
/**
 * Empty if only their order differs.
 */
differences: Array<EffectDifference>, source: InputSource, 
/**
 * It is a recorded call, or was made from one. Only a person is shown it.
 */
private: boolean, };

export type Changes = { 
/**
 * Calls whose answer changed.
 */
behaviour: Array<ChangedCall>, 
/**
 * How many more there are, all of made-up inputs.
 */
behaviour_unlisted: number, 
/**
 * How many of those are `private`.
 */
behaviour_unlisted_private: number, 
/**
 * Calls whose effects changed. Of those that were made up, only a few are listed.
 */
effects: Array<ChangedEffects>, 
/**
 * How many more there are.
 */
effects_unlisted: number, 
/**
 * How many of those are `private`.
 */
effects_unlisted_private: number, 
/**
 * How many calls ran on both versions.
 */
compared: number, 
/**
 * How many of those are `private`.
 */
compared_private: number, not_comparable: Array<UncomparedCall>, 
/**
 * Such as `net: api.example.com`.
 */
permissions_added: Array<string>, permissions_removed: Array<string>, 
/**
 * Tests by name, and examples by their arguments.
 */
tests_removed: Array<string>, 
/**
 * Schema changes that can break a caller, in words.
 */
breaking: Array<string>, 
/**
 * Schema changes that cannot.
 */
additions: Array<string>, };

export type Check = { name: CheckName, status: CheckStatus, detail: string, };

export type CheckName = "structure" | "docs" | "syntax" | "security" | "novelty" | "dependencies" | "integration" | "examples" | "tests" | "basic_execution" | "parameter_validation" | "error_handling" | "return_format" | "performance" | "real_use" | "effects" | "behaviour" | "permissions" | "stopped";

export type CheckStatus = "passed" | "warned" | "failed" | "skipped";

export type ClientStatus = { id: string, name: string, settings_file: string, 
/**
 * Its settings file or folder is on this machine.
 */
detected: boolean, connected: boolean, 
/**
 * It reaches a Toolcrib by its URL, which may be this library's or another's.
 */
by_url: boolean, 
/**
 * Why its settings cannot be read.
 */
problem: string | null, };

export type CloseMatch = { name: string, description: string, 
/**
 * The chance that it is what was asked for.
 */
score: number, 
/**
 * Words of the request that its name and description do not have.
 */
lacks: Array<string>, };

export type Collection = { name: string, chunks: number, 
/**
 * It was embedded by another model than the one that is now set, and has to be reindexed.
 */
stale: boolean, };

export type Comparison = { tool: string, from: Version, to: Version, files: Array<FileDiff>, changes: Changes, };

export type Conversation = { id: number, 
/**
 * The start of its first message.
 */
title: string, state: ConversationState, 
/**
 * Those of the agents above it, then its own. It has no right that any of them lacks.
 */
profiles: Array<SkillName>, 
/**
 * The conversation whose subordinate it is.
 */
parent: number | null, 
/**
 * The scheduled task that started it.
 */
task: number | null, 
/**
 * What a person last asked for.
 */
control: RunControl | null, 
/**
 * The proposal that it waits for.
 */
proposal: ProposalId | null, 
/**
 * The final answer, or why there is none.
 */
outcome: string | null, steps: number, tokens: number, started_at: number, updated_at: number, };

export type ConversationState = "running" | "waiting" | "paused" | "done" | "stopped" | "failed" | "interrupted";

/**
 * Lines that the author's examples and tests ran, as the guest reports them.
 */
export type Coverage = { percent: number, files: Array<FileCoverage>, };

export type Creation = { tool: string, proposal: ProposalId, state: ProposalState, request: string, gap_type: GapType | null, complexity: number, 
/**
 * Where its newest revision came from.
 */
source: Source, attempts: number, attempts_passed: number, gap_at: number, live_at: number | null, reloaded: boolean | null, };

/**
 * A rate or an average is null while there is nothing to take it over.
 */
export type CreationLog = { total: number, live: number, by_gap_type: { [key in string]: number }, average_complexity: number | null, 
/**
 * Of the revisions with code that were filed, the share that passed the checks.
 */
validation_pass_rate: number | null, 
/**
 * Of the approvals, the share whose bytes could be loaded and served at once.
 */
hot_reload_success_rate: number | null, 
/**
 * The median.
 */
seconds_from_gap_to_live: number | null, 
/**
 * Newest first.
 */
creations: Array<Creation>, };

export type DayUsage = { 
/**
 * The start of the day, in UTC.
 */
day: number, calls: number, failures: number, median: number, p95: number, };

export type Dialect = "openai" | "anthropic" | "gemini" | "mcp" | "prompt";

export type DiffLine = { 
/**
 * Null on an added line.
 */
old: number | null, 
/**
 * Null on a removed line.
 */
new: number | null, text: string, 
/**
 * The changed words, as start and end in UTF-16 units.
 */
marks: Array<[number, number]>, };

export type Digest = string;

export type Effect = { "kind": "request", method: string, url: string, 
/**
 * Those that the tool set, in lower case. A secret stands as its placeholder.
 */
headers: { [key in string]: string }, 
/**
 * JSON and forms by value, other text as it is, and null for none.
 */
body: JsonValue, 
/**
 * Null if nothing answered.
 */
status: number | null, } | { "kind": "create", path: string, folder: boolean, size: number, 
/**
 * Null if the file was not read.
 */
digest: string | null, 
/**
 * Null unless it is short, is text, and holds no credentials.
 */
text: string | null, } | { "kind": "change", path: string, 
/**
 * Unified, where both sides are known and are text.
 */
diff: string | null, folder: boolean, size: number, 
/**
 * Null if the file was not read.
 */
digest: string | null, 
/**
 * Null unless it is short, is text, and holds no credentials.
 */
text: string | null, } | { "kind": "delete", path: string, folder: boolean, size: number, 
/**
 * Null if the file was not read.
 */
digest: string | null, 
/**
 * Null unless it is short, is text, and holds no credentials.
 */
text: string | null, } | { "kind": "rename", path: string, to: string, } | { "kind": "connect", address: string, sent: Array<JsonValue>, } | { "kind": "call", tool: string, args: JsonValue, effects: Array<Effect>, } | { "kind": "state", key: string, value: JsonValue, deleted: boolean, shared: boolean, } | { "kind": "knowledge", collection: string, added: JsonValue, deleted: string | null, } | { "kind": "model", prompt: JsonValue, } | { "kind": "more", count: number, digest: string, } | { "kind": "unseen", what: string, };

/**
 * One effect that is gone, is new, or is not as it was.
 */
export type EffectDifference = { 
/**
 * Its index among the effects before. Null for a new one.
 */
before: number | null, 
/**
 * Its index among those after. Null for one that is gone.
 */
after: number | null, 
/**
 * With both, the fields that differ, such as `method` or `body`.
 */
fields: Array<string>, };

export type Erased = { proposals: number, runs: number, 
/**
 * By which the database shrank.
 */
freed_bytes: number, 
/**
 * Copies in the home that may still hold it: older databases, and the clone of the team's repository.
 */
copies: Array<string>, };

export type ErrorCode = "NOT_FOUND" | "INVALID_INPUT" | "WRONG_STATE" | "DIGEST_MISMATCH" | "STALE" | "RATE_LIMITED" | "REFUSED" | "NEEDS_CONFIRMATION" | "NEEDS_SIGN_IN" | "UNAVAILABLE" | "STORAGE" | "IO";

export type Example = { args: JsonValue, result?: JsonValue, 
/**
 * The call may give fields that `result` does not name.
 */
partly?: boolean, error?: string, 
/**
 * The effects that must happen. With any list here, no other may change anything.
 */
effects?: Array<JsonValue>, files?: { [key in string]: FileFixture }, http?: Array<HttpFixture>, 
/**
 * What the model answers.
 */
model?: string, 
/**
 * For each collection, the texts that a search of it finds.
 */
knowledge?: { [key in string]: Array<string> }, };

/**
 * All that would enter the skill, where agents and teammates can read it.
 */
export type ExamplePreview = { tool: string, function: string, example: Example, 
/**
 * The example as `tool.yaml` would hold it.
 */
yaml: string, 
/**
 * Of that text. Keeping the example takes it.
 */
digest: Digest, 
/**
 * Why the example fails as it is, if it does.
 */
problem: string | null, };

export type Feedback = { kind: FeedbackKind, revision: number, author: string, message: string, comments: Array<LineComment>, at: number, };

export type FeedbackKind = "approved" | "rejected" | "changes_requested" | "reopened" | "waived" | "idea_accepted" | "undone" | "withdrawn" | "conflict";

export type FileCoverage = { file: string, lines: number, missed: Array<number>, };

export type FileDiff = { path: string, status: FileStatus, 
/**
 * The newer text; null for a removed or a binary file.
 */
text: string | null, binary: boolean, 
/**
 * Every line of both sides, in order.
 */
lines: Array<DiffLine>, };

export type FileFixture = string | { base64: string, } | { file: string, };

export type FileStatus = "added" | "removed" | "modified" | "same";

export type Finding = { rule: string, severity: Severity, message: string, file: string, line: number, fix: string, 
/**
 * Names the rule and the code that it points at. A waiver holds while this stays the same.
 */
fingerprint: string, };

export type Flag = { kind: FlagKind, 
/**
 * Such as `2 new permissions`.
 */
text: string, };

export type FlagKind = "permissions" | "granted" | "changed_answers" | "changed_effects" | "not_comparable" | "removed_tests" | "breaking_changes" | "findings" | "check" | "untested" | "hook" | "stale";

export type FolderRule = string;

export type FoundServer = { name: string, 
/**
 * The client's name.
 */
client: string, path: string, 
/**
 * Its command or its address, less any key.
 */
server: string, 
/**
 * What its program is given, as `NAME=value`; a key by its name alone.
 */
variables: Array<string>, 
/**
 * Of the entry, since an agent may be able to edit its file.
 */
digest: Digest, 
/**
 * The library has a tool or a proposal of that name.
 */
known: boolean, 
/**
 * Why it cannot be added.
 */
problem: string | null, };

export type FoundSkill = { name: string, description: string, path: string, 
/**
 * The library has a skill or an open proposal of this name.
 */
known: boolean, };

export type Function = { name: string, description: string, 
/**
 * A whole JSON Schema, whichever form the author wrote.
 */
parameters: JsonValue, returns: JsonValue | null, examples: Array<Example>, };

export type FunctionCard = { name: string, 
/**
 * The name that agents call.
 */
served_as: string, description: string, parameters: JsonValue, returns: JsonValue | null, 
/**
 * What another server said of it when it was approved.
 */
annotations?: JsonValue, };

/**
 * Unmet requests that are alike.
 */
export type Gap = { id: number, 
/**
 * The first, and up to four more.
 */
requests: Array<string>, askers: Array<string>, count: number, first_at: number, last_at: number, 
/**
 * It began as a call of a tool that is not there.
 */
unknown_tool: boolean, 
/**
 * Of the first request.
 */
report: GapReport, dismissed: boolean, proposal: ProposalId | null, 
/**
 * When that proposal went live, and whether its code could then be loaded.
 */
live_at: number | null, reloaded: boolean | null, };

export type GapReport = { verdict: GapVerdict, 
/**
 * The likelier answer, even where the verdict is unsure.
 */
gap_detected: boolean, 
/**
 * The chance that `gap_detected` is right, from 0.5 to 1.
 */
confidence: number, intent: string, close_matches: Array<CloseMatch>, 
/**
 * This and the next two are null when there is no gap.
 */
gap_type: GapType | null, missing_capability: string | null, suggested_name: string | null, requirements: Array<string>, 
/**
 * From 1 to 10, by a count of its steps and needs.
 */
complexity: number, 
/**
 * What to do now, in words.
 */
remedy: string, 
/**
 * Why it went by keywords alone, if it did.
 */
note: string | null, };

/**
 * What kind of thing is missing, which picks the remedy.
 */
export type GapType = "domain" | "integration" | "complexity" | "format" | "workflow";

export type GapVerdict = "exists" | "missing" | "unsure";

export type HeldCall = { id: number, 
/**
 * The tool that is marked, which may be one that the run's own tool called.
 */
tool: string, run: RunId, caller: string, args: JsonValue, 
/**
 * What happens if it is allowed.
 */
effects: Array<Effect>, ask: Ask, 
/**
 * A reviewer's real call of unapproved code.
 */
is_trial: boolean, asked_at: number, expires_at: number, };

/**
 * Live tools, which run in this order.
 */
export type Hooks = { tool_execute_before: Array<string>, tool_execute_after: Array<string>, hist_add_tool_result: Array<string>, };

export type HostRule = string;

export type HttpFixture = { 
/**
 * With no query, it answers the address with any query.
 */
url: string, method?: string, status: number, headers?: { [key in string]: string }, 
/**
 * Text as it is; anything else as JSON.
 */
body?: JsonValue, 
/**
 * In place of `body`, for one that is not text.
 */
base64?: string, 
/**
 * It answers one request, and then leaves the address to the fixtures after it.
 */
once?: boolean, };

export type ImportReport = { imported: Array<Imported>, refused: Array<Refused>, };

export type Imported = { name: string, warnings: Array<string>, path: string, proposal: ProposalId, state: ProposalState, 
/**
 * The library had these very files before, so nothing was filed.
 */
repeated: boolean, };

export type InputSource = "example" | "recorded" | "generated";

/**
 * One of several things that were tried together.
 */
export type ItemOutcome = { name: string, detail: string, error: ApiError | null, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KnowledgeBackend = "embedded" | "postgres" | "qdrant";

/**
 * One text, by its first chunk.
 */
export type KnowledgeEntry = { chunks: number, 
/**
 * The id of the text that it is a part of.
 */
entry: string, position: number, content: string, type: string, source_path: string | null, tags: Array<string>, };

export type KnowledgeFilter = { type?: string, 
/**
 * A file, or a folder that holds it.
 */
source_path?: string, tag?: string, };

export type KnowledgeHit = { score: number, 
/**
 * The id of the text that it is a part of.
 */
entry: string, position: number, content: string, type: string, source_path: string | null, tags: Array<string>, };

export type Limits = { timeout_s: number, memory_mb: number, };

export type LineComment = { file: string, line: number, text: string, };

/**
 * A teammate whose key is trusted.
 */
export type Member = { name: string, 
/**
 * An Ed25519 public key, in hex.
 */
key: string, };

export type Message = { id: number, at: number, role: Role, text: string, 
/**
 * The model is still writing it, or the tool still running: `text` is then its progress.
 */
draft: boolean, 
/**
 * What an assistant's message asks for.
 */
calls: Array<ToolUse>, 
/**
 * The id of the call that a tool's message answers.
 */
answers: string | null, tool: string | null, failed: boolean, run: RunId | null, proposal: ProposalId | null, 
/**
 * MCP image blocks.
 */
images: Array<{ data: string, mimeType: string }>, };

export type ModelProvider = "none" | "openai" | "anthropic" | "ollama";

export type Mutation = { 
/**
 * Small faults that could be made. The time budget may allow fewer to be tried.
 */
possible: number, tried: number, 
/**
 * Faults that no example or test noticed.
 */
survivors: Array<Survivor>, };

export type NetRule = string;

export type NewKnowledge = { content: string, 
/**
 * By default `general`.
 */
type?: string, source_path?: string, tags?: Array<string>, 
/**
 * Bytes: by default 1,000, of which 200 repeat the chunk before.
 */
chunk_size?: number, overlap?: number, };

export type NewToken = { name: string, 
/**
 * It is shown this once.
 */
token: string, };

export type NewUpstream = { name: string, 
/**
 * A program and its arguments; or else a `url`.
 */
command?: Array<string>, url?: string, env?: { [key in string]: string }, 
/**
 * For a URL. `${NAME}` in a value stands for a secret.
 */
headers?: { [key in string]: string }, 
/**
 * Names of secrets: variables for a program, the bearer token for a URL.
 */
secrets?: Array<string>, timeout_s?: number, };

export type Notice = { kind: NoticeKind, 
/**
 * The path, address or name that it is about.
 */
subject: string, message: string, };

export type NoticeKind = "folder" | "context" | "mirror" | "sync" | "secret" | "profile" | "setting" | "task";

/**
 * What the host saw the tool reach for while it was checked.
 */
export type Observed = { accesses: Array<Access>, 
/**
 * Declared permissions that nothing used.
 */
unused: Array<string>, 
/**
 * The least that would allow every access that was granted.
 */
narrowest: Permissions, };

export type Overview = { home: string, version: string, 
/**
 * The name that this person's decisions carry.
 */
reviewer: string, 
/**
 * Proposals that wait for a person.
 */
queue: number, tools: number, running: number, 
/**
 * Calls that wait for a person.
 */
held: number, 
/**
 * The library is empty and the welcome has not been dismissed.
 */
first_run: boolean, 
/**
 * An interpreter is being compiled for this machine, which happens once.
 */
compiling: boolean, 
/**
 * A language model is configured.
 */
has_model: boolean, };

export type Pack = { name: string, 
/**
 * Null for a bundled one.
 */
url: string | null, skills: Array<PackSkill>, installed: boolean, };

export type PackSkill = { name: string, description: string, installed: boolean, };

export type Package = { name: string, version: string, hashes: Array<string>, };

/**
 * One entry of a set of permissions.
 */
export type Permission = { kind: PermissionKind, value: string, };

export type PermissionKind = "read" | "write" | "create" | "net" | "tcp" | "secrets" | "reveal" | "tools" | "knowledge" | "model" | "native" | "history";

export type Permissions = { read: Array<FolderRule>, 
/**
 * Folders that it may write, and so also read.
 */
write: Array<FolderRule>, 
/**
 * Folders in which it may make new files, and neither read, change nor delete those that are there.
 */
create: Array<FolderRule>, net: Array<NetRule>, 
/**
 * Each `host:port`, for other protocols than HTTP.
 */
tcp: Array<HostRule>, 
/**
 * A secret's name, and the hosts that it may be sent to.
 */
secrets: { [key in string]: Array<HostRule> }, 
/**
 * Secrets whose real value it gets in its environment.
 */
reveal: Array<string>, tools: Array<string>, knowledge: Array<string>, model: boolean, native: boolean, 
/**
 * It may read the conversation that it is called in.
 */
history: boolean, };

export type Policy = "review" | "auto-safe";

export type Priority = "low" | "medium" | "high" | "critical";

export type Profile = { description: string, 
/**
 * Names of tools or skills, where `*` is any text. Null allows all.
 */
allow: Array<string> | null, 
/**
 * Wins over `allow`.
 */
deny: Array<string>, 
/**
 * A tool's name, and what agents read in place of its description.
 */
prompts: { [key in string]: string }, hooks: Hooks, 
/**
 * Built-in tools of the agent loop that are also served over MCP.
 */
serve: Array<string>, 
/**
 * Lets `code_execution_tool` open a terminal on the host.
 */
native: boolean, };

export type ProfileView = { name: string, folder: string, 
/**
 * Why its file cannot be read. Until that is mended, it can call nothing.
 */
problem: string | null, 
/**
 * The names in it that no tool has. The workbench fills these in, since it knows the built-in tools.
 */
warnings: Array<string>, 
/**
 * The live skills that are its own, by their names in the library.
 */
own: Array<string>, 
/**
 * The library's tools that those hide.
 */
hides: Array<string>, 
/**
 * Those of its own that an upstream server's tool hides.
 */
hidden: Array<string>, behaviour: string | null, description: string, 
/**
 * Names of tools or skills, where `*` is any text. Null allows all.
 */
allow: Array<string> | null, 
/**
 * Wins over `allow`.
 */
deny: Array<string>, 
/**
 * A tool's name, and what agents read in place of its description.
 */
prompts: { [key in string]: string }, hooks: Hooks, 
/**
 * Built-in tools of the agent loop that are also served over MCP.
 */
serve: Array<string>, 
/**
 * Lets `code_execution_tool` open a terminal on the host.
 */
native: boolean, };

export type Proposal = { id: ProposalId, tool: string, description: string, state: ProposalState, revision: number, digest: Digest, 
/**
 * It was made against a version that is no longer live.
 */
stale: boolean, 
/**
 * The version that it changes; null for a new tool.
 */
base_version: Version | null, 
/**
 * The version that it became, or would become if approved.
 */
version: Version | null, permissions: Permissions, safety_level: SafetyLevel, created_at: number, updated_at: number, feedback: Array<Feedback>, 
/**
 * Secrets that it needs, and that are not set in this library.
 */
missing_secrets: Array<string>, 
/**
 * What the author should do now.
 */
next_step: string, 
/**
 * For one that has no code yet.
 */
scaffold: Scaffold | null, door: Source, agent: string, priority: Priority, rationale: string | null, use_cases: Array<string>, similar_tools: Array<string>, 
/**
 * The user's words that led to this.
 */
request: string | null, request_args: JsonValue | null, claimed_safety: SafetyLevel | null, 
/**
 * The version that an imported skill already had.
 */
first_version: Version | null, 
/**
 * The key of the teammate whose library it was first filed in; null for this one.
 */
author_key: string | null, checks: Array<Check>, 
/**
 * Findings that stand. Those that a person waived are in `waived`.
 */
findings: Array<Finding>, waived: Array<WaivedFinding>, 
/**
 * How it differs from the live version. For a new tool, only its permissions.
 */
changes: Changes, tests: Array<TestReport>, coverage: Coverage | null, 
/**
 * Null until the mutation run ends, which may be after the verdict.
 */
mutation: Mutation | null, observed: Observed, 
/**
 * The call that the agent means to make, run on fixtures.
 */
request_call: RequestCall | null, 
/**
 * What each example, and the call that the agent means to make, did on fixtures.
 */
effects: Array<CallEffects>, 
/**
 * False if it was not run, or was checked by a release that kept no effects. Then an empty `effects` says nothing.
 */
effects_observed: boolean, 
/**
 * It has code that could not be run here, such as another server's.
 */
not_run: boolean, 
/**
 * From the start of the checks to the verdict.
 */
seconds: number, };

export type ProposalId = number;

export type ProposalState = "checking" | "needs_code" | "failed" | "pending" | "changes_requested" | "approved" | "rejected";

/**
 * A row of the queue.
 */
export type ProposalSummary = { id: ProposalId, tool: string, state: ProposalState, revision: number, digest: Digest, stale: boolean, created_at: number, updated_at: number, waits_for_reviewer: boolean, 
/**
 * What a reviewer should look at. A pending proposal with none has nothing to flag.
 */
flags: Array<Flag>, description: string, agent: string, priority: Priority, safety_level: SafetyLevel, new_tool: boolean, 
/**
 * It has no code yet, and a reviewer has said that it is wanted.
 */
idea_accepted: boolean, 
/**
 * Findings above `info`, not counting those about docs.
 */
finding_count: number, changed_answers: number, changed_effects: number, new_permissions: number, removed_tests: number, breaking_changes: number, not_comparable: number, warned_checks: Array<CheckName>, 
/**
 * Its code could not be run here.
 */
untested: boolean, };

export type Rating = { 
/**
 * From 1 to 5.
 */
rating: number, comment: string | null, by: string, version: Version, at: number, };

export type Refused = { path: string, reason: string, };

export type RequestCall = { function: string, args: JsonValue, result: CallResult, };

/**
 * What reverting a run puts back, and what it cannot.
 */
export type Revert = { run: RunId, files: Array<string>, 
/**
 * Those of them that are no longer as the run left them. While there are any, nothing is reverted.
 */
changed_since: Array<string>, irreversible: Array<Effect>, };

/**
 * Whether a run's changes to files can be taken back.
 */
export type RevertState = "available" | "reverted" | "too_large" | "not_kept";

/**
 * One proposal with all that a reviewer may want to read.
 */
export type Review = { runtime: Runtime | null, limits: Limits, 
/**
 * What the tool could reach once approved: the declared permissions after this library's grants and revocations.
 */
effective_permissions: Permissions, 
/**
 * What it asked for before any reviewer's edit.
 */
requested_permissions: Permissions, granted: Array<Permission>, revoked: Array<Permission>, 
/**
 * Whether those let it change anything, so that asking first is of use.
 */
can_change: boolean, ask: Ask, flags: Array<Flag>, functions: Array<Function>, packages: Array<Package>, 
/**
 * Every file, against the live version or the revision that was asked for. The code comes first.
 */
files: Array<FileDiff>, 
/**
 * `SKILL.md` as sanitized HTML. Links carry their address in `data-href`.
 */
docs_html: string, revisions: Array<RevisionSummary>, 
/**
 * The revision that this reviewer last marked as seen.
 */
seen_revision: number | null, similar: Array<SimilarTool>, 
/**
 * Live tools that call this one or use it as a library.
 */
dependents: Array<string>, 
/**
 * Things that the reviewer must be told in plain words, such as that it runs as a process on the host.
 */
cautions: Array<string>, 
/**
 * The run of its checks.
 */
run: RunId | null, can_undo: boolean, id: ProposalId, tool: string, description: string, state: ProposalState, revision: number, digest: Digest, 
/**
 * It was made against a version that is no longer live.
 */
stale: boolean, 
/**
 * The version that it changes; null for a new tool.
 */
base_version: Version | null, 
/**
 * The version that it became, or would become if approved.
 */
version: Version | null, permissions: Permissions, safety_level: SafetyLevel, created_at: number, updated_at: number, feedback: Array<Feedback>, 
/**
 * Secrets that it needs, and that are not set in this library.
 */
missing_secrets: Array<string>, 
/**
 * What the author should do now.
 */
next_step: string, 
/**
 * For one that has no code yet.
 */
scaffold: Scaffold | null, door: Source, agent: string, priority: Priority, rationale: string | null, use_cases: Array<string>, similar_tools: Array<string>, 
/**
 * The user's words that led to this.
 */
request: string | null, request_args: JsonValue | null, claimed_safety: SafetyLevel | null, 
/**
 * The version that an imported skill already had.
 */
first_version: Version | null, 
/**
 * The key of the teammate whose library it was first filed in; null for this one.
 */
author_key: string | null, checks: Array<Check>, 
/**
 * Findings that stand. Those that a person waived are in `waived`.
 */
findings: Array<Finding>, waived: Array<WaivedFinding>, 
/**
 * How it differs from the live version. For a new tool, only its permissions.
 */
changes: Changes, tests: Array<TestReport>, coverage: Coverage | null, 
/**
 * Null until the mutation run ends, which may be after the verdict.
 */
mutation: Mutation | null, observed: Observed, 
/**
 * The call that the agent means to make, run on fixtures.
 */
request_call: RequestCall | null, 
/**
 * What each example, and the call that the agent means to make, did on fixtures.
 */
effects: Array<CallEffects>, 
/**
 * False if it was not run, or was checked by a release that kept no effects. Then an empty `effects` says nothing.
 */
effects_observed: boolean, 
/**
 * It has code that could not be run here, such as another server's.
 */
not_run: boolean, 
/**
 * From the start of the checks to the verdict.
 */
seconds: number, };

export type RevisionSummary = { number: number, digest: Digest, door: Source, agent: string, rationale: string | null, at: number, };

export type Role = "user" | "assistant" | "tool" | "note";

export type RunControl = "pause" | "resume" | "stop";

export type RunDetail = { 
/**
 * Null when the tool's calls are not recorded, or these were too large to keep.
 */
args: JsonValue | null, result: CallResult | null, 
/**
 * What it did, or has done so far. Null if that was not recorded.
 */
effects: Array<Effect> | null, 
/**
 * What it read was kept, so it can be replayed.
 */
has_recording: boolean, 
/**
 * Null if it changed no file.
 */
revert: RevertState | null, events: Array<TimedEvent>, id: RunId, kind: RunKind, state: RunState, tool: string, function: string | null, version: Version | null, proposal: ProposalId | null, caller: string, started_at: number, seconds: number, 
/**
 * Bytes.
 */
memory_used: number, memory_limit: number, error_code: string | null, 
/**
 * False if its arguments, result, output and accesses were not kept, or were erased.
 */
recorded: boolean, 
/**
 * How many effects it had. Null for a run from a release that kept none.
 */
effect_count: number | null, };

export type RunEvent = { "type": "phase", name: string, } | { "type": "check", check: Check, } | { "type": "test", test: TestReport, } | { "type": "output", text: string, } | { "type": "partial", text: string, } | { "type": "progress", fraction: number | null, message: string, } | { "type": "warning", message: string, } | { "type": "access", access: Access, } | { "type": "effect", effect: Effect, } | { "type": "memory", bytes: number, } | { "type": "omitted", accesses: number, events: number, } | { "type": "held", id: number, run: RunId, };

export type RunId = number;

export type RunKind = "call" | "dry_run" | "check" | "test" | "trial";

export type RunState = "running" | "paused" | "waiting" | "succeeded" | "failed" | "stopped";

export type RunSummary = { id: RunId, kind: RunKind, state: RunState, tool: string, function: string | null, version: Version | null, proposal: ProposalId | null, caller: string, started_at: number, seconds: number, 
/**
 * Bytes.
 */
memory_used: number, memory_limit: number, error_code: string | null, 
/**
 * False if its arguments, result, output and accesses were not kept, or were erased.
 */
recorded: boolean, 
/**
 * How many effects it had. Null for a run from a release that kept none.
 */
effect_count: number | null, };

export type Runtime = "python" | "javascript" | "typescript" | "bash" | "hybrid" | "native-python" | "workflow" | "upstream";

export type SafetyLevel = "safe" | "cautious" | "dangerous";

export type Scaffold = { 
/**
 * A start for `code`, which fails the checks until its body is written.
 */
code: string, 
/**
 * What the spec still needs, in words.
 */
missing: Array<string>, };

export type ScheduledTask = { id: number, name: string, prompt: string, profiles: Array<SkillName>, cron: string | null, 
/**
 * The IANA zone that `cron` is read in.
 */
timezone: string, 
/**
 * For a task with no `cron`.
 */
times: Array<number>, next_at: number | null, runs: number, last_conversation: number | null, created_by: string, };

export type SearchAnswer = { tools: Array<SearchHit>, 
/**
 * Why meaning was left out, for all tools or for some.
 */
note: string | null, };

export type SearchFilter = { tag?: string, category?: string, runtime?: Runtime, 
/**
 * The most that it may need.
 */
safety_level?: SafetyLevel, };

export type SearchHit = { name: string, 
/**
 * From 0 to 1. It orders the hits, and is no probability.
 */
score: number, 
/**
 * `meaning` or `keyword`.
 */
matched_by: string, description: string, version: Version, functions: Array<FunctionCard>, };

export type SearchStatus = { 
/**
 * Bytes so far and in all, while a model is downloading.
 */
download: [number, number | null] | null, 
/**
 * Texts that are still to be embedded, while this process is at it.
 */
indexing: number | null, };

export type SecretPlace = "keyring" | "file";

export type SecretSummary = { name: string, 
/**
 * Null for one that a live tool asks for and nobody has set.
 */
kept_in: SecretPlace | null, used_by: Array<string>, 
/**
 * Why its value cannot be read just now, such as a locked keyring.
 */
problem: string | null, 
/**
 * Null unless its value comes of an OAuth sign-in.
 */
sign_in: SignInState | null, };

/**
 * A proposal as it was on the screen.
 */
export type Seen = { id: ProposalId, digest: Digest, };

export type Settings = { skills_folder: string, secrets: Array<SecretSummary>, clients: Array<ClientStatus>, policy: Policy, 
/**
 * Lets commands in an agent's shell decide, grant and configure, as a person's do.
 */
trust_agent_shells: boolean, 
/**
 * How long a held call waits for a person's answer.
 */
ask_timeout_s: number, 
/**
 * Lets a held call be answered in the chat of a client that offers elicitation.
 */
ask_in_chat: boolean, 
/**
 * Tools that `run_code` may call although they reach a host, the model or a revealed secret.
 */
run_code_tools: Array<string>, 
/**
 * The proxy for tools' requests, in place of those that the environment names.
 */
proxy: string, 
/**
 * The memory that all calls of one process may hold together.
 */
memory_budget_mb: number, 
/**
 * Recorded calls are kept for this many days, and at most this many per tool.
 */
retention_days: number, retention_runs: number, 
/**
 * How many revisions one agent may file in a minute.
 */
proposals_per_minute: number, 
/**
 * Folders whose skills are the user's own work, and go live on save if they pass the checks.
 */
own_folders: Array<string>, 
/**
 * A BERT model's name on the Hugging Face hub, an absolute folder, or `none`.
 */
search_model: string, 
/**
 * A cross-encoder, named in the same way.
 */
rerank_model: string, 
/**
 * A server with OpenAI's `/embeddings`, which then replaces `search_model`.
 */
embeddings_url: string, embeddings_model: string, embeddings_secret: string, knowledge_backend: KnowledgeBackend, knowledge_url: string, knowledge_secret: string, model_provider: ModelProvider, 
/**
 * By default the provider's own.
 */
model_url: string, model_name: string, model_secret: string, model_timeout_s: number, model_max_tokens: number, 
/**
 * How often the model may mend an answer, up to 10.
 */
model_repairs: number, agent_tool_calling: ToolCalling, 
/**
 * For one turn of a conversation, with its subordinates. Time spent paused or waiting for a reviewer does not count.
 */
agent_max_steps: number, agent_max_seconds: number, agent_max_tokens: number, 
/**
 * A longer history is trimmed to about this.
 */
agent_context_tokens: number, 
/**
 * Environment variables that every approved tool gets, such as a service's address. Not for secrets.
 */
variables: { [key in string]: string }, 
/**
 * Other programs' folders, in which the approved skills are kept.
 */
skill_mirrors: Array<string>, 
/**
 * The git remote that `sync` shares the library through.
 */
team_remote: string, 
/**
 * Nobody approves what they or their own agents wrote.
 */
team_needs_second_person: boolean, 
/**
 * New versions are sent as branches, for review in pull requests, and taken from the branch that the merge job signs.
 */
team_pull_requests: boolean, 
/**
 * How often the window and servers sync by themselves; 0 is never.
 */
team_sync_minutes: number, };

export type Severity = "info" | "warning" | "error";

/**
 * How to sign in. A server's provider is found from the server.
 */
export type SignInOptions = { issuer?: string, 
/**
 * With `token_url`, for a provider that publishes no metadata.
 */
authorize_url?: string, token_url?: string, scopes?: Array<string>, 
/**
 * With none, Toolcrib registers itself.
 */
client_id?: string, 
/**
 * The name of a secret.
 */
client_secret?: string, 
/**
 * The name of a secret that holds a key in PEM.
 */
private_key?: string, client_metadata_url?: string, 
/**
 * Of the redirect address, `http://127.0.0.1:PORT/callback`.
 */
port?: number, 
/**
 * Signs in as the client itself, with no person.
 */
client_credentials?: boolean, 
/**
 * Further parameters of the authorization request.
 */
parameters?: { [key in string]: string }, };

export type SignInState = "active" | "ended";

export type SignInTarget = { "server": NewUpstream } | { "found": { path: string, name: string, digest: Digest, } } | { "secret": string };

export type SignedIn = { 
/**
 * The secret that holds the token.
 */
secret: string, 
/**
 * Of a server that is not live with this sign-in yet.
 */
proposal: Proposal | null, warnings: Array<string>, };

export type SimilarTool = { name: string, description: string, 
/**
 * From 0 to 1: their nearness in meaning, or the share of words that they have in common.
 */
score: number, };

/**
 * A skill's name in the Agent Skills form: lower-case words joined by single hyphens.
 */
export type SkillName = string;

/**
 * How a revision came in.
 */
export type Source = "spec" | "folder" | "watcher" | "pack" | "reviewer" | "merge" | "template" | "model" | "import" | "context" | "upstream" | "team";

export type Status = "success" | "partial" | "error";

export type StoredSecret = { kept_in: SecretPlace, 
/**
 * Where the value was found in the library, and what became of it.
 */
warnings: Array<string>, };

export type Survivor = { file: string, line: number, change: string, };

export type Team = { remote: string, 
/**
 * This library's public key.
 */
key: string, trusted: Array<Member>, needs_second_person: boolean, synced_at: number | null, };

export type TestKind = "example" | "self_reported";

export type TestReport = { name: string, 
/**
 * An example is compared by the host. A test is reported by the tool's own code.
 */
kind: TestKind, status: TestStatus, detail: string | null, file: string | null, line: number | null, seconds: number, };

export type TestStatus = "passed" | "failed" | "skipped";

export type TimedEvent = { 
/**
 * Seconds since the run started.
 */
at: number, event: RunEvent, };

/**
 * A bearer token, of which only the digest is kept.
 */
export type Token = { name: string, 
/**
 * Null for the profile that the server was started with.
 */
profile: string | null, 
/**
 * Requests.
 */
per_minute: number, digest: Digest, created_at: number, };

export type ToolCalling = "native" | "text";

export type ToolDetail = { version: Version, live_version: Version, digest: Digest, enabled: boolean, recording: boolean, 
/**
 * A person allowed it to run where it cannot be confined.
 */
unconfined: boolean, 
/**
 * Whether its permissions let it change anything, so that asking first is of use.
 */
can_change: boolean, ask: Ask, 
/**
 * For a native tool: why this machine cannot confine it.
 */
cannot_confine: string | null, 
/**
 * The declared permissions after this library's grants and revocations.
 */
effective_permissions: Permissions, granted: Array<Permission>, revoked: Array<Permission>, limits: Limits, packages: Array<Package>, 
/**
 * The functions with their examples, in the order of `functions`.
 */
manifest_functions: Array<Function>, 
/**
 * The MCP definition of each, in the same order.
 */
definitions: Array<JsonValue>, docs_html: string, files: Array<FileDiff>, 
/**
 * Newest first.
 */
versions: Array<VersionSummary>, usage: Usage, 
/**
 * Days of the last thirty that had calls, oldest first.
 */
daily: Array<DayUsage>, 
/**
 * Newest first.
 */
ratings: Array<Rating>, recent_failures: Array<RunSummary>, dependents: Array<string>, folder: string, open_proposal: ProposalId | null, 
/**
 * The name of its function of the same name, if it has one, else `skill`.
 */
name: string, 
/**
 * The name of its folder.
 */
skill: SkillName, description: string, runtime: Runtime | null, tags: Array<string>, category: string | null, permissions: Permissions, safety_level: SafetyLevel, libraries: Array<SkillName>, functions: Array<FunctionCard>, 
/**
 * The files that it serves over MCP, by URI.
 */
resources: { [key in string]: string }, };

/**
 * A row of the library.
 */
export type ToolSummary = { name: string, description: string, version: Version, enabled: boolean, 
/**
 * Null for a skill of instructions only.
 */
runtime: Runtime | null, tags: Array<string>, category: string | null, safety_level: SafetyLevel, 
/**
 * Such as `net: api.example.com`.
 */
permissions: Array<string>, 
/**
 * The names that its functions are served under.
 */
functions: Array<string>, calls: number, 
/**
 * From 0 to 1.
 */
success_rate: number | null, 
/**
 * Seconds.
 */
mean: number | null, median: number | null, p95: number | null, last_used: number | null, };

export type ToolUse = { id: string, name: string, args: JsonValue, };

export type Transcript = { conversation: Conversation, messages: Array<Message>, subordinates: Array<Conversation>, };

export type UncomparedCall = { function: string, args: JsonValue, reason: string, 
/**
 * It is a recorded call, or was made from one. Only a person is shown it.
 */
private: boolean, };

export type UpstreamView = { name: string, 
/**
 * Its command or URL.
 */
server: string, enabled: boolean, tools: Array<string>, 
/**
 * A change that waits for review.
 */
proposal: ProposalId | null, 
/**
 * Null unless it is reached with an OAuth sign-in.
 */
sign_in: SignInState | null, };

export type Usage = { calls: number, 
/**
 * From 0 to 1.
 */
success_rate: number | null, 
/**
 * Seconds.
 */
mean: number | null, median: number | null, p95: number | null, last_used: number | null, };

export type Version = string;

export type VersionSummary = { version: Version, digest: Digest, live: boolean, 
/**
 * Its approval was taken back, so it needs a new one to go live.
 */
withdrawn: boolean, 
/**
 * Null for the first.
 */
bump: Bump | null, proposal: ProposalId, agent: string, rationale: string | null, approved_by: string, approved_at: number, };

export type WaivedFinding = { reason: string, by: string, rule: string, severity: Severity, message: string, file: string, line: number, fix: string, 
/**
 * Names the rule and the code that it points at. A waiver holds while this stays the same.
 */
fingerprint: string, };

export interface Api {
  overview: { params: Record<string, never>, result: Overview };
  /** What went wrong unattended, or is set wrongly, and is still so. */
  notices: { params: Record<string, never>, result: Array<Notice> };
  dismiss_welcome: { params: Record<string, never>, result: null };
  /** Most urgent first. With no `states`, every open proposal. */
  proposals: { params: { states?: Array<ProposalState> | null }, result: Array<ProposalSummary> };
  review: { params: { id: ProposalId, against_revision?: number | null }, result: Review };
  mark_seen: { params: { id: ProposalId, revision: number }, result: null };
  /** Refuses with `DIGEST_MISMATCH` unless `digest` is the newest revision's. With `ask`, also sets whether its calls wait for a person. */
  approve: { params: { id: ProposalId, digest: Digest, ask?: Ask | null }, result: Proposal };
  /** Refuses each one that has any permission. */
  approve_many: { params: { items: Array<Seen> }, result: Array<ItemOutcome> };
  /** Also refuses an idea that has no code. */
  reject: { params: { id: ProposalId, message: string }, result: Proposal };
  request_changes: { params: { id: ProposalId, message: string, comments: Array<LineComment> }, result: Proposal };
  reopen: { params: { id: ProposalId }, result: Proposal };
  accept_idea: { params: { id: ProposalId, message: string }, result: Proposal };
  /** Takes back the last approval, rejection, request for changes or acceptance of an idea. */
  undo: { params: { id: ProposalId }, result: Proposal };
  /** Takes back these approvals, and leaves any that has since been replaced. */
  undo_approvals: { params: { items: Array<Seen> }, result: Array<ItemOutcome> };
  /** With no `fingerprint`, waives each finding of the rule. */
  waive: { params: { id: ProposalId, rule: string, fingerprint?: string | null, reason: string }, result: Proposal };
  undo_waiver: { params: { id: ProposalId, fingerprint: string }, result: Proposal };
  /** Files the reviewer's edits as a revision and waits for its checks. Approving it is a second step. */
  revise: { params: { id: ProposalId, digest: Digest, files: { [key in string]: string }, permissions?: Permissions | null }, result: Proposal };
  recheck: { params: { id: ProposalId }, result: Proposal };
  /** Runs on the examples' fixtures; or, with `permissions` (some of those declared), once for real. A real trial waits for a person before it changes anything, unless `ask` is false. */
  try_proposal: { params: { id: ProposalId, digest: Digest, function: string, args: JsonValue, permissions?: Permissions | null, ask?: boolean | null }, result: CallOutcome };
  /** Has the configured model write a proposal that has no code, or has failed. It can take minutes. */
  generate: { params: { id: ProposalId }, result: Proposal };
  /** By meaning and keyword, among enabled tools. The first one starts the model's download; `search_status` follows that. */
  search: { params: { query: string, filter?: SearchFilter | null, limit: number }, result: SearchAnswer };
  /** Changes with each change of the kind `search`. */
  search_status: { params: Record<string, never>, result: SearchStatus };
  /** Fetches the model if need be, and waits until every tool is indexed. Answers with their number. */
  index: { params: Record<string, never>, result: number };
  similar_tools: { params: { name: string }, result: Array<SimilarTool> };
  rate: { params: { name: string, rating: number, comment?: string | null }, result: Rating };
  /** Writes the library as web pages, and answers with the index's path. */
  write_catalogue: { params: { folder: string }, result: string };
  /** Neither met nor dismissed, most frequent first. */
  gaps: { params: Record<string, never>, result: Array<Gap> };
  dismissed_gaps: { params: Record<string, never>, result: Array<Gap> };
  /** The one that a request counts towards, dismissed or not. */
  gap_of: { params: { request: string }, result: Gap | null };
  /** Also records it, if it is one. */
  detect_gap: { params: { request: string }, result: GapReport };
  dismiss_gap: { params: { id: number, dismissed: boolean }, result: null };
  /** From a template or the model if there is one; else the proposal needs code. With no `name`, refuses a request that a live tool meets. */
  create: { params: { request: string, name?: string | null }, result: Proposal };
  creation_log: { params: Record<string, never>, result: CreationLog };
  collections: { params: Record<string, never>, result: Array<Collection> };
  knowledge_entries: { params: { collection: string }, result: Array<KnowledgeEntry> };
  knowledge_text: { params: { collection: string, entry: string }, result: string };
  /** `limit` is from 1 to 50. Refuses with `STALE` a collection that has to be reindexed. */
  search_knowledge: { params: { collection: string, query: string, filter?: KnowledgeFilter | null, limit: number }, result: Array<KnowledgeHit> };
  /** Makes the collection if it is not there, and answers with the entry's id. */
  add_knowledge: { params: { collection: string, entry: NewKnowledge }, result: string };
  /** Files and folders on the machine that Toolcrib runs on. */
  add_knowledge_files: { params: { collection: string, paths: Array<string>, kind?: string | null, tags: Array<string> }, result: Array<ItemOutcome> };
  /** With no `entry`, the whole collection. */
  delete_knowledge: { params: { collection: string, entry?: string | null }, result: null };
  reindex_knowledge: { params: { collection: string }, result: number };
  tools: { params: Record<string, never>, result: Array<ToolSummary> };
  tool: { params: { name: string, version?: Version | null }, result: ToolDetail };
  compare_files: { params: { name: string, from: Version, to: Version }, result: Array<FileDiff> };
  /** Runs both versions, so it can take a few seconds. */
  compare: { params: { name: string, from: Version, to: Version }, result: Comparison };
  rollback: { params: { name: string, version: Version }, result: ToolSummary };
  set_enabled: { params: { name: string, enabled: boolean }, result: ToolSummary };
  set_recording: { params: { name: string, recording: boolean, confirmed?: boolean | null }, result: null };
  /** Lets a native tool run where it cannot be confined. */
  set_unconfined: { params: { name: string, allowed: boolean, confirmed?: boolean | null }, result: null };
  remove_tool: { params: { name: string, confirmed?: boolean | null }, result: null };
  /** Also one that was removed, or never approved. */
  erase_tool: { params: { name: string, confirmed?: boolean | null }, result: Erased };
  /** Refuses one that became a version. */
  erase_proposal: { params: { id: ProposalId, confirmed?: boolean | null }, result: Erased };
  /** For `read`, `write`, `create`, `net` and `tcp`. */
  grant: { params: { name: string, permissions: Array<Permission> }, result: Permissions };
  revoke: { params: { name: string, permissions: Array<Permission> }, result: Permissions };
  /** `name` is a function's served name. */
  call: { params: { name: string, args: JsonValue, dry_run?: boolean | null }, result: CallOutcome };
  set_ask: { params: { name: string, ask: Ask }, result: null };
  /** The calls that wait for a person, oldest first. */
  held: { params: Record<string, never>, result: Array<HeldCall> };
  /** With `always`, its tool is no longer asked about. Refuses with `WRONG_STATE` a call that no longer waits. */
  allow: { params: { id: number, always?: boolean | null }, result: null };
  deny: { params: { id: number, message: string }, result: null };
  preview_revert: { params: { run: RunId }, result: Revert };
  /** Puts back all the files that a run changed. Refuses with `WRONG_STATE` if any has changed since. */
  revert: { params: { run: RunId }, result: Revert };
  /** All that would enter the skill if this recorded call were kept as an example. */
  preview_example: { params: { run: RunId }, result: ExamplePreview };
  /** Proposes a version that has that example. `digest` is the preview's. */
  keep_example: { params: { run: RunId, digest: Digest }, result: Proposal };
  /** With no `args`, calls the function's first example. */
  bench: { params: { name: string, args?: JsonValue | null, runs: number, confirmed?: boolean | null }, result: Benchmark };
  /** Starts a live tool's checks, and answers at once. */
  start_test: { params: { name: string }, result: RunId };
  packs: { params: Record<string, never>, result: Array<Pack> };
  /** A skill of an added pack waits for review, unless a trusted key approved it or `approve` is given. */
  install_pack: { params: { name: string, only?: Array<string> | null, approve?: boolean | null }, result: Array<ItemOutcome> };
  /** Makes a git repository of skills a pack, and answers with its name. */
  add_pack: { params: { url: string, name?: string | null }, result: string };
  remove_pack: { params: { name: string }, result: null };
  update_packs: { params: Record<string, never>, result: Array<ItemOutcome> };
  /** A file, folder or zip on the machine that Toolcrib runs on, or a git URL. */
  import: { params: { source: string, approve: boolean }, result: ImportReport };
  /** Of the live tools: a list, or for `prompt` its text. */
  definitions: { params: { format: Dialect }, result: JsonValue };
  found_skills: { params: Record<string, never>, result: Array<FoundSkill> };
  scripts: { params: { name: string }, result: Array<string> };
  propose_script: { params: { name: string, path: string, permissions: Permissions, dependencies: Array<string> }, result: Proposal };
  /** Starts or stops keeping the approved skills in another program's folder. */
  set_mirror: { params: { folder: string, kept: boolean }, result: Array<ItemOutcome> };
  /** Proposes a skill folder or a spec file on the machine that Toolcrib runs on. */
  propose_path: { params: { path: string }, result: Proposal };
  /** Writes `folder/<skill>/` and answers with that path. */
  export: { params: { name: string, folder: string }, result: string };
  /** Writes a small working tool into `folder/<skill>/`, by default in the library's own, and answers with that path. */
  new_tool: { params: { name: string, runtime: Runtime, folder?: string | null }, result: string };
  /** Newest first. */
  runs: { params: { tool?: string | null, kind?: RunKind | null, state?: RunState | null, before?: RunId | null, limit: number }, result: Array<RunSummary> };
  run: { params: { id: RunId }, result: RunDetail };
  control_run: { params: { id: RunId, control: RunControl }, result: null };
  /** Starts it again, and answers at once with the new run. A trial cannot be repeated. */
  rerun: { params: { id: RunId }, result: RunId };
  /** Newest first. Each word of `text` is looked for in the actor, the action, the subject and the detail. */
  audit: { params: { text?: string | null, actions?: Array<string> | null, before?: number | null, limit: number }, result: Array<AuditEntry> };
  verify_audit: { params: Record<string, never>, result: AuditVerdict };
  /** The whole chain as JSON Lines. */
  export_audit: { params: Record<string, never>, result: string };
  upstreams: { params: Record<string, never>, result: Array<UpstreamView> };
  /** Starts the server to ask for its tools. */
  add_upstream: { params: { server: NewUpstream }, result: Proposal };
  /** The servers that the clients' settings name. */
  found_servers: { params: Record<string, never>, result: Array<FoundServer> };
  /** Refuses with `DIGEST_MISMATCH` an entry that has changed since it was listed. */
  add_found_server: { params: { path: string, name: string, digest: Digest }, result: Proposal };
  /** With no `options`, those of the last sign-in. The face opens the address, and then calls `finish_sign_in`. */
  begin_sign_in: { params: { target: SignInTarget, options?: SignInOptions | null, confirmed?: boolean | null }, result: BegunSignIn };
  /** Waits for the browser. Refuses with `WRONG_STATE` once it is cancelled. */
  finish_sign_in: { params: { id: number }, result: SignedIn };
  cancel_sign_in: { params: { id: number }, result: null };
  /** Ends an `add_upstream` or `add_found_server` of this name that still waits for the server, so that it files nothing. */
  cancel_add_upstream: { params: { name: string }, result: null };
  refresh_upstreams: { params: Record<string, never>, result: Array<ItemOutcome> };
  profiles: { params: Record<string, never>, result: Array<ProfileView> };
  save_profile: { params: { name: string, profile: Profile }, result: null };
  remove_profile: { params: { name: string }, result: null };
  tokens: { params: Record<string, never>, result: Array<Token> };
  add_token: { params: { name: string, profile?: string | null, per_minute: number }, result: NewToken };
  remove_token: { params: { name: string }, result: null };
  team: { params: Record<string, never>, result: Team };
  /** With no `key`, takes the trust away. */
  trust: { params: { name: string, key?: string | null, confirmed?: boolean | null }, result: null };
  sync: { params: { remote?: string | null }, result: Array<ItemOutcome> };
  /** `target` is a new file, or a folder to make one in. */
  backup: { params: { target: string }, result: Backup };
  /** Newest first. */
  conversations: { params: Record<string, never>, result: Array<Conversation> };
  /** With the messages from the id `from` on. */
  conversation: { params: { id: number, from?: number | null }, result: Transcript };
  start_conversation: { params: { task: string, profile?: string | null }, result: number };
  /** Interjects, or continues one that has ended. With no text, goes on from where it was cut short. */
  say: { params: { id: number, text: string }, result: null };
  control_conversation: { params: { id: number, control: RunControl }, result: null };
  delete_conversation: { params: { id: number }, result: null };
  tasks: { params: Record<string, never>, result: Array<ScheduledTask> };
  /** Answers with its conversation. */
  run_task: { params: { id: number }, result: number };
  delete_task: { params: { id: number }, result: null };
  settings: { params: Record<string, never>, result: Settings };
  /** `key` is any field of the settings but `skills_folder`, `secrets` and `clients`. */
  set_setting: { params: { key: string, value: JsonValue, confirmed?: boolean | null }, result: null };
  set_secret: { params: { name: string, value: string, confirmed?: boolean | null }, result: StoredSecret };
  remove_secret: { params: { name: string, confirmed?: boolean | null }, result: null };
  connect: { params: { clients: Array<string> }, result: Array<ItemOutcome> };
  disconnect: { params: { clients: Array<string> }, result: Array<ItemOutcome> };
}
