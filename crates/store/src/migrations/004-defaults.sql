-- The newest revision that each person was shown. The empty name is for marks made before people were told apart.
CREATE TABLE seen (
    proposal INTEGER NOT NULL REFERENCES proposals,
    reviewer TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (proposal, reviewer)
) STRICT, WITHOUT ROWID;
INSERT INTO seen SELECT id, '', seen_revision FROM proposals WHERE seen_revision IS NOT NULL;
ALTER TABLE proposals DROP COLUMN seen_revision;

-- For each slot of the call journal, the last call in it that reached the audit.
CREATE TABLE audited_calls (slot INTEGER PRIMARY KEY, call INTEGER NOT NULL) STRICT;

CREATE INDEX audit_erasures ON audit (seq) WHERE action = 'erase';
CREATE INDEX bundle_files_by_blob ON bundle_files (blob);

-- The words of each gap's requests. A gap with `indexed` 0 is not in it yet.
CREATE TABLE gap_terms (term TEXT NOT NULL, gap INTEGER NOT NULL REFERENCES gaps ON DELETE CASCADE, PRIMARY KEY (term, gap)) STRICT, WITHOUT ROWID;
CREATE INDEX terms_by_gap ON gap_terms (gap);
ALTER TABLE gaps ADD COLUMN indexed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX unindexed_gaps ON gaps (id) WHERE NOT indexed;
CREATE INDEX gaps_by_rank ON gaps (entry ->> 'count', entry ->> 'last_at') WHERE proposal IS NULL;
CREATE INDEX gaps_by_name ON gaps (replace(entry ->> '$.report.suggested_name', '_', '-'));

INSERT INTO notes SELECT 'served', 'true'
WHERE EXISTS (SELECT 1 FROM audit WHERE actor LIKE 'agent:%') OR EXISTS (SELECT 1 FROM notes WHERE key = 'tokens');

UPDATE runs SET summary = json_set(summary, '$.recorded', json('false'))
WHERE kind = 'call' AND args IS NULL AND result IS NULL AND NOT EXISTS (SELECT 1 FROM run_events WHERE run = runs.id);

-- Which compared calls came of recorded ones was not kept, so all but the examples may have.
UPDATE revisions SET
    evidence = json_set(evidence,
        '$.not_run', json(iif(instr(evidence ->> '$.checks', '"it was not run: '), 'true', 'false')),
        '$.changes.compared_private', (SELECT count(*) FROM json_each(evidence, '$.changes.behaviour') WHERE value ->> 'source' != 'example'),
        '$.changes.behaviour', json((
            SELECT json_group_array(json_set(value, '$.private', json(iif(value ->> 'source' = 'example', 'false', 'true'))))
            FROM json_each(evidence, '$.changes.behaviour'))),
        '$.changes.not_comparable', json((
            SELECT json_group_array(json_set(value, '$.private', json('true'))) FROM json_each(evidence, '$.changes.not_comparable')))),
    headline = json_set(headline,
        '$.untested', json(iif(instr(evidence ->> '$.checks', '"it was not run: '), 'true', 'false')),
        '$.not_comparable', coalesce(json_array_length(evidence, '$.changes.not_comparable'), 0),
        '$.warned_checks', json((
            SELECT json_group_array(value ->> 'name') FROM json_each(evidence, '$.checks') WHERE value ->> 'status' = 'warned')));

-- What was kept under keys of `notes`, and is data, gets tables of its own.
CREATE TABLE tokens (name TEXT NOT NULL, profile TEXT, per_minute INTEGER NOT NULL, digest TEXT NOT NULL, created_at INTEGER NOT NULL) STRICT;
INSERT INTO tokens
SELECT each.value ->> 'name', each.value ->> 'profile', each.value ->> 'per_minute', each.value ->> 'digest', each.value ->> 'created_at'
FROM notes, json_each(notes.value) AS each WHERE notes.key = 'tokens' ORDER BY each.key;

CREATE TABLE trusted_keys (name TEXT NOT NULL, key TEXT NOT NULL) STRICT;
INSERT INTO trusted_keys SELECT each.value ->> 'name', each.value ->> 'key'
FROM notes, json_each(notes.value) AS each WHERE notes.key = 'trusted-keys' ORDER BY each.key;

INSERT INTO notes SELECT 'had-' || key, 'true' FROM notes WHERE key IN ('tokens', 'trusted-keys');

CREATE TABLE secrets (name TEXT PRIMARY KEY, place TEXT NOT NULL, set_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO secrets SELECT each.key, each.value ->> 0, each.value ->> 1
FROM notes, json_each(notes.value) AS each WHERE notes.key = 'secrets';

CREATE TABLE pack_sources (name TEXT PRIMARY KEY, url TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO pack_sources SELECT each.key, each.value FROM notes, json_each(notes.value) AS each WHERE notes.key = 'packs';

CREATE TABLE pack_offers (skill TEXT PRIMARY KEY, digest TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO pack_offers SELECT substr(key, 14), value ->> '$'
FROM notes WHERE key GLOB 'pack-offered:*';

CREATE TABLE skill_folders (skill TEXT PRIMARY KEY, folder TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO skill_folders SELECT substr(key, 8), value ->> '$'
FROM notes WHERE key GLOB 'folder:*';

CREATE TABLE mirrors (folder TEXT PRIMARY KEY, digest TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO mirrors SELECT substr(key, 8), value ->> '$'
FROM notes WHERE key GLOB 'mirror:*' AND value != 'null';

CREATE TABLE context_files (file TEXT PRIMARY KEY, listed TEXT NOT NULL, dropped TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO context_files SELECT substr(key, 9), value -> 0, value -> 1
FROM notes WHERE key GLOB 'context:*';

CREATE TABLE download_failures (model TEXT PRIMARY KEY, at INTEGER NOT NULL, reason TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO download_failures SELECT substr(key, 17), value ->> 0, value ->> 1
FROM notes WHERE key GLOB 'download_failed:*';

CREATE TABLE knowledge_files (collection TEXT NOT NULL, file TEXT NOT NULL, source TEXT NOT NULL, PRIMARY KEY (collection, file)) STRICT, WITHOUT ROWID;
INSERT INTO knowledge_files SELECT substr(rest, 1, instr(rest, ':') - 1), substr(rest, instr(rest, ':') + 1), value ->> '$'
FROM (SELECT substr(key, 16) AS rest, value FROM notes WHERE key GLOB 'knowledge-file:*');

CREATE TABLE knowledge_sources (collection TEXT NOT NULL, source TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (collection, source)) STRICT, WITHOUT ROWID;
INSERT INTO knowledge_sources SELECT substr(rest, 1, instr(rest, ':') - 1), substr(rest, instr(rest, ':') + 1), value ->> '$'
FROM (SELECT substr(key, 18) AS rest, value FROM notes WHERE key GLOB 'knowledge-source:*');

CREATE TABLE team_skills (
    skill TEXT PRIMARY KEY, at INTEGER NOT NULL, digest TEXT, enabled INTEGER, parted INTEGER NOT NULL, common TEXT
) STRICT, WITHOUT ROWID;
INSERT INTO team_skills SELECT substr(key, 6), coalesce(value ->> 'at', 0), value ->> '$.standing[0]', value ->> '$.standing[1]',
    coalesce(value ->> 'parted', 0), value ->> 'common'
FROM notes WHERE key GLOB 'team:*';

CREATE TABLE team_statements (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
INSERT INTO team_statements SELECT substr(key, 11)
FROM notes WHERE key GLOB 'team-seen:*';

CREATE TABLE team_queued (skill TEXT PRIMARY KEY, digest TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO team_queued SELECT substr(key, 13), value ->> '$'
FROM notes WHERE key GLOB 'team-queued:*';

CREATE TABLE team_set_aside (skill TEXT PRIMARY KEY, digest TEXT NOT NULL, base TEXT, origin TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO team_set_aside SELECT substr(key, 12), value ->> 0, value ->> 1, value -> 2
FROM notes WHERE key GLOB 'team-aside:*' AND value != 'null';

DELETE FROM notes WHERE key IN ('tokens', 'trusted-keys', 'secrets', 'packs') OR key GLOB '*:*';

-- What a run did, and what a real call read. A run that did and read nothing has no row.
CREATE TABLE run_effects (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    effects TEXT NOT NULL,
    recording_digest TEXT,
    recording TEXT
) STRICT;

-- For each skill, when the oldest recorded call began that its proposals' evidence holds something of.
CREATE TABLE replays (skill TEXT PRIMARY KEY, started_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO replays SELECT skill, min(revisions.created_at) FROM proposals JOIN revisions ON proposal = id
WHERE instr(evidence, '"source":"recorded"') GROUP BY skill;
