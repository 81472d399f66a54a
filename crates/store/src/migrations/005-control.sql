-- Calls that wait for a person. An id is never given out again, so that a late answer cannot reach another call.
CREATE TABLE held (id INTEGER PRIMARY KEY AUTOINCREMENT, skill TEXT NOT NULL, entry TEXT NOT NULL, answer TEXT) STRICT;

-- For a run that changed files: whether it can be reverted, and the folder of `changes/kept` that has the old ones.
CREATE TABLE run_changes (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    state TEXT NOT NULL,
    folder TEXT,
    bytes INTEGER NOT NULL
) STRICT;
CREATE INDEX kept_changes ON run_changes (run, bytes) WHERE folder IS NOT NULL;

CREATE INDEX gaps_judged_by_keyword ON gaps (id) WHERE instr(entry ->> '$.report.note', 'keyword');
