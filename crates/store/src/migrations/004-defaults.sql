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
