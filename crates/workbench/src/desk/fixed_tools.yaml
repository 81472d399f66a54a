- name: search_tools
  description: Find tools in the library by what they do. Use it before proposing a tool. Each hit has the schemas that call_tool needs.
  annotations: {readOnlyHint: true, openWorldHint: false}
  inputSchema:
    type: object
    required: [query]
    properties:
      query: {type: string, description: "What you need done, in a few words."}
      limit: {type: integer, default: 10, minimum: 1, maximum: 100, description: The most hits to give.}
      tag: {type: string, description: Only tools with this tag.}
      category: {type: string, description: Only tools in this category.}
      runtime: {type: string, enum: [python, javascript, typescript, bash, hybrid, native-python, workflow], description: Only tools of this runtime.}
      safety_level: {type: string, enum: [safe, cautious, dangerous], description: The most that a tool may need. safe touches nothing.}

- name: describe_tool
  description: Read one tool's schemas, examples, permissions and source. Use it before calling an unfamiliar tool, or proposing its next version.
  annotations: {readOnlyHint: true, openWorldHint: false}
  inputSchema:
    type: object
    required: [name]
    properties:
      name: {type: string, description: The tool's name.}
      full: {type: boolean, description: "Give its docs and all its files and examples, as you need to propose its next version."}

- name: call_tool
  description: Call any approved tool by name, including one that was approved after your list of tools was made.
  inputSchema:
    type: object
    required: [name]
    properties:
      name: {type: string, description: The tool's name.}
      arguments: {type: object, default: {}, description: "Its arguments, as its schema asks for them."}

- name: detect_gap
  description: Ask whether the library has a tool for a request. Its verdict is exists, missing or unsure. For a gap it says what is missing, what to build on, and what to name the new tool.
  annotations: {readOnlyHint: false, destructiveHint: false, openWorldHint: false}
  inputSchema:
    type: object
    required: [request]
    properties:
      request: {type: string, description: "What has to be done, in the user's words."}

- name: run_code
  description: >-
    Run Python or JavaScript that calls the library's read-only tools, and get only what it computes. Use it to join, filter or count
    large results. toolcrib.call(name, args) gives a tool's result. The value of the last expression is the answer.
    The code itself has the standard library, and no file, network or package.
  annotations: {readOnlyHint: true, openWorldHint: false}
  inputSchema:
    type: object
    required: [code]
    properties:
      code: {type: string, description: 'Such as: sum(row["total"] for row in toolcrib.call("list_orders", {"year": 2025}))'}
      language: {type: string, enum: [python, javascript], default: python, description: python unless given.}

# Codex strips every description from a schema of over 5,000 bytes, so the rules stand in the tool's own description.
- name: propose_tool
  description: >-
    Propose a new tool, or the next version of one, when search_tools finds nothing that fits. It is tested in a sandbox,
    and a person then approves it. Follow the answer's `next_step`. Proposing the same name again revises it.

    Code. Python: a function named like the tool, which takes the parameters as keywords and returns JSON data; to refuse an input,
    raise toolcrib.ToolError("INVALID_INPUT", "why"). JavaScript and TypeScript: an export named like the tool, which takes one object.
    Bash: a script with one variable per parameter, which prints its result. Workflow: YAML such as
    `steps: [{id: a, tool: other_tool, args: {x: "${args.x}"}}]`.

    The sandbox has Python's standard library with sqlite3, socket and ssl, pure-Python packages such as requests and httpx,
    fetch and Intl in JavaScript, and curl and jq in bash. It has no npm packages, no real programs and no packages with
    native code, such as numpy: for those two, choose native-python, with permissions.native.

    A tool may touch nothing but what `permissions` names. Ask for the least that works. Read a secret from the environment,
    and never put one in the code. Its real value goes only into requests to its hosts; to sign or log in with it, ask for `reveal`.

    Until it is approved, a tool sees no real file or host, so each example gives its own. Give a typical example, an edge case
    and an error, and for a tool that writes or sends, its `effects`. Examples run in UTC.
  annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false}
  inputSchema:
    type: object
    required: [name, description, parameters]
    properties:
      name: {type: string, description: "Such as word_count."}
      description: {type: string, description: "What it does, and when to use it."}
      parameters:
        type: object
        description: 'Such as {"text": {"type": "string", "required": true, "description": "..."}}; or a JSON Schema; or {}.'
      returns: {type: object, description: The JSON Schema of the result.}
      implementation:
        type: string
        enum: [python, javascript, typescript, bash, hybrid, native-python, workflow]
        description: python unless given. hybrid adds a sandboxed shell to it.
      code: {type: string, description: "Left out, you get a scaffold."}
      template: {type: string, enum: [analysis, monitoring, search, generic], description: In place of code.}
      expression: {type: string, description: "In place of code: one Python expression."}
      examples:
        type: array
        description: Calls that must pass.
        items:
          type: object
          properties:
            args: {type: object}
            result: {description: The exact result expected.}
            partly: {type: boolean, description: Compare only the fields that result names.}
            error: {type: string, description: Or the error code expected.}
            files: {type: object, description: '{"$PROJECT/a.csv": "text"}'}
            http: {type: array, items: {type: object}, description: '[{"url": "https://...", "status": 200, "body": {}}]'}
            effects:
              type: array
              items: {type: object}
              description: >-
                All that it must write or send: [{"kind": "request", "method": "POST", "url": "...", "body": {}},
                {"kind": "create", "path": "$PROJECT/a.txt", "text": "..."}]. Also change, delete, rename, call, state.
      tests: {type: string, description: "pytest tests, which import from `implementation`."}
      files: {type: object, description: "More files, each path with its text."}
      dependencies: {type: array, items: {type: string}, description: "Python packages, such as jinja2>=3."}
      libraries: {type: array, items: {type: string}, description: Approved skills that it imports.}
      permissions:
        type: object
        properties:
          read: {type: array, items: {type: string}, description: "Folders, such as $PROJECT or ~/reports."}
          write: {type: array, items: {type: string}}
          create: {type: array, items: {type: string}, description: Folders in which it only makes new files.}
          net: {type: array, items: {type: string}, description: "HTTP: api.example.com, or GET api.example.com/repos/*."}
          tcp: {type: array, items: {type: string}, description: "host:port, for databases and mail."}
          secrets: {type: object, description: '{"API_TOKEN": ["api.example.com"]}'}
          reveal: {type: array, items: {type: string}, description: Names of secrets.}
          tools: {type: array, items: {type: string}, description: For toolcrib.call.}
          knowledge: {type: array, items: {type: string}, description: Collections for toolcrib.knowledge.}
          model: {type: boolean, description: "For toolcrib.model(prompt). An example's `model` is its answer."}
          native: {type: boolean}
      limits: {type: object, description: 'By default {"timeout_s": 30, "memory_mb": 512}.'}
      tags: {type: array, items: {type: string}}
      category: {type: string}
      rationale: {type: string, description: "For the reviewer: why it is needed, or what changes."}
      request: {type: string, description: The user's words that led to this.}
      request_args: {type: object, description: The call that you mean to make.}
      use_cases: {type: array, items: {type: string}, description: "Five requests that it serves, in a user's words. Search finds it by them."}
      priority: {type: string, enum: [low, medium, high, critical]}
      base_version: {type: string, description: The version that you started from.}
      agent: {type: string, description: Your name.}
      similar_tools: {type: array, items: {type: string}}
      safety_level: {type: string, enum: [safe, cautious, dangerous], description: Follows from the permissions.}

- name: get_proposal
  description: See a proposal's state, checks and feedback. With wait_s, wait for the reviewer's decision instead of asking again and again.
  annotations: {readOnlyHint: true, openWorldHint: false}
  inputSchema:
    type: object
    required: [id]
    properties:
      id: {type: integer, description: The id that propose_tool gave.}
      wait_s: {type: number, default: 0, minimum: 0, description: "Seconds to wait for the checks or for the reviewer, up to 45."}

- name: get_run
  description: Get the outcome of a call that gave WAITING because a person has to allow it first. It gives WAITING again until they have. Or get the rest of a result that was too large.
  annotations: {readOnlyHint: true, openWorldHint: false}
  inputSchema:
    type: object
    required: [id]
    properties:
      id: {type: integer, description: "The `details.run` of that answer, or the id in `rest`."}
      offset: {type: integer, minimum: 0, description: The byte of a large result to go on from.}
      wait_s: {type: number, default: 0, minimum: 0, description: "Seconds to wait for the outcome, up to 45."}

- name: rate_tool
  description: Say how well a tool did its job. Ratings move it up or down in searches, and its reviewer reads your comment.
  annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false}
  inputSchema:
    type: object
    required: [name, rating]
    properties:
      name: {type: string, description: The tool's name.}
      rating: {type: integer, minimum: 1, maximum: 5, description: "1: it was wrong or useless. 5: it did just what was needed."}
      comment: {type: string, description: What went well or badly.}
