format: 1
runtime: python
entry: implementation.py
category: code
tags: [adr, decision, architecture, docs]
permissions:
  write: [$PROJECT/docs/decisions]
functions:
  - name: record_decision
    description: >-
      Write a numbered architecture decision record (ADR) in docs/decisions, and mark the one that it supersedes.
      Use it when a design choice should be kept with its reasons.
    parameters:
      title: {type: string, required: true, maxLength: 200, description: "The decision in a few words, such as Use SQLite."}
      context: {type: string, required: true, description: What made a decision necessary.}
      decision: {type: string, required: true, description: What was decided.}
      consequences: {type: string, description: What becomes easier or harder.}
      supersedes: {type: integer, minimum: 1, description: The number of the record that this one replaces.}
      date: {type: string, format: date, description: "As 2025-03-18. By default today."}
    returns:
      type: object
      properties:
        number: {type: integer}
        path: {type: string}
      required: [number, path]
    examples:
      - args: {title: Use PostgreSQL, context: Two services write., decision: Move the data., supersedes: 1, date: "2025-03-18"}
        files: &records
          $PROJECT/docs/decisions/0001-use-sqlite.md: "# 1. Use SQLite\n\n## Status\n\nAccepted\n\n## Context\n\nOne writer.\n"
          $PROJECT/docs/decisions/README.md: "Our decisions.\n"
        result: {number: 2, path: docs/decisions/0002-use-postgresql.md}
        effects:
          - kind: create
            path: $PROJECT/docs/decisions/0002-use-postgresql.md
            text: |
              # 2. Use PostgreSQL

              Date: 2025-03-18

              ## Status

              Accepted

              Supersedes [1](0001-use-sqlite.md)

              ## Context

              Two services write.

              ## Decision

              Move the data.
          - kind: change
            path: $PROJECT/docs/decisions/0001-use-sqlite.md
            text: |
              # 1. Use SQLite

              ## Status

              Superseded by [2](0002-use-postgresql.md)

              ## Context

              One writer.
      - args: {title: "Log as JSON!", context: Logs are searched., decision: One object a line., consequences: Harder to read.}
        files: *records
        result: {number: 2, path: docs/decisions/0002-log-as-json.md}
        effects:
          - {kind: create, path: $PROJECT/docs/decisions/0002-log-as-json.md}
      - args: {title: Use PostgreSQL, context: Two services write., decision: Move the data., supersedes: 7}
        files: *records
        error: INVALID_INPUT
        effects: []
