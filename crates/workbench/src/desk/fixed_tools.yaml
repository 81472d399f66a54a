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
  description: Read one tool's docs, schemas, examples, permissions and source. Use it before calling an unfamiliar tool, or proposing its next version.
  annotations: {readOnlyHint: true, openWorldHint: false}
  inputSchema:
    type: object
    required: [name]
    properties:
      name: {type: string, description: The tool's name.}

- name: call_tool
  description: Call any approved tool by name, including one that was approved after your list of tools was made.
  inputSchema:
    type: object
    required: [name]
    properties:
      name: {type: string, description: The tool's name.}
      arguments: {type: object, default: {}, description: "Its arguments, as its schema asks for them."}

- name: detect_gap
  description: Ask whether the library has a tool for a request. If not, it says what is missing, what to build on, and what to name the new tool.
  annotations: {readOnlyHint: false, destructiveHint: false, openWorldHint: false}
  inputSchema:
    type: object
    required: [request]
    properties:
      request: {type: string, description: "What has to be done, in the user's words."}

- name: propose_tool
  description: >-
    Propose a new tool, or the next version of one, when search_tools finds nothing that fits. It is checked and tested in a sandbox,
    and a person then approves it. Answers with the proposal: follow its `next_step`. Proposing the same name again revises it.
  annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false}
  inputSchema:
    type: object
    required: [name, description, parameters]
    properties:
      name: {type: string, description: "Lower-case words joined by _, such as word_count."}
      description: {type: string, description: "What it does and when to use it, for an agent that has never seen it."}
      parameters:
        type: object
        description: >-
          Each parameter by name, such as {"text": {"type": "string", "required": true, "description": "The text."},
          "limit": {"type": "integer", "default": 10, "description": "..."}}; or a whole JSON Schema; or {} for none.
      returns: {type: object, description: 'The JSON Schema of the result, such as {"type": "string"}.'}
      implementation:
        type: string
        enum: [python, javascript, typescript, bash, hybrid, native-python, workflow]
        description: >-
          python, the default, has the standard library and pure-Python packages. hybrid adds a sandboxed shell.
          Choose native-python only for packages with native code, such as numpy, or for real programs.
      code:
        type: string
        description: >-
          Python: a function named like the tool, which takes the parameters as keywords and returns JSON data. To refuse an input,
          raise toolcrib.ToolError("INVALID_INPUT", "why"). JavaScript and TypeScript, with no npm packages: an export named like the tool, which takes one object.
          Bash: a script with one variable per parameter, which prints its result. Workflow: YAML such as
          `steps: [{id: a, tool: other_tool, args: {x: "${args.x}"}}]`. Left out, a template is used if one fits; else you get a scaffold.
      template:
        type: string
        enum: [analysis, monitoring, search, generic]
        description: "Instead of `code`: statistics over a table, thresholds on a reading, search of files or records, or an `expression`."
      expression: {type: string, description: "Instead of `code`: one Python expression over the parameters, such as round(net * 1.2, 2)."}
      examples:
        type: array
        description: Calls that must pass. Give a typical one, an edge case and an error. They are the reviewer's main evidence.
        items:
          type: object
          properties:
            args: {type: object}
            result: {description: The exact result expected.}
            partly: {type: boolean, description: "Compare only the fields that `result` names, when others vary."}
            error: {type: string, description: "Or the error code expected, such as INVALID_INPUT."}
            files: {type: object, description: 'Until it is approved it sees no real file. These stand in: {"$PROJECT/a.csv": "text"}.'}
            http:
              type: array
              items: {type: object}
              description: 'Nor any real host. These stand in: [{"url": "https://api.example.com/x", "status": 200, "body": {}}].'
            effects:
              type: array
              items: {type: object}
              description: >-
                What it must write or send; any other change then fails it. Only given fields are compared:
                [{"kind": "request", "method": "POST", "url": "...", "body": {}}, {"kind": "create", "path": "$PROJECT/a.txt", "text": "..."}].
                Other kinds: change, delete, rename (with `to`), call, state.
      tests: {type: string, description: "More tests, in pytest's or unittest's style, which import from `implementation`."}
      files: {type: object, description: "More files that the code imports, each path with its text."}
      dependencies: {type: array, items: {type: string}, description: "Python packages, such as jinja2>=3."}
      libraries: {type: array, items: {type: string}, description: Approved skills whose code it imports.}
      permissions:
        type: object
        description: It may touch nothing by default. Ask for the least that works; a tool that asks for nothing is approved soonest.
        properties:
          read: {type: array, items: {type: string}, description: "Folders, such as $PROJECT or ~/Documents/reports."}
          write: {type: array, items: {type: string}}
          create: {type: array, items: {type: string}, description: Folders in which it only makes new files.}
          net: {type: array, items: {type: string}, description: "For HTTP: api.example.com, or narrower, GET api.example.com/repos/*."}
          tcp: {type: array, items: {type: string}, description: "host:port, for databases, mail and other protocols than HTTP."}
          reveal: {type: array, items: {type: string}, description: "Secrets whose real value it needs, to sign or to log in over tcp."}
          secrets:
            type: object
            description: 'Such as {"API_TOKEN": ["api.example.com"]}. Read it from the environment; never put a secret in the code.'
          tools: {type: array, items: {type: string}, description: Tools that it may call with toolcrib.call.}
          knowledge: {type: array, items: {type: string}, description: "Collections for toolcrib.knowledge.search(collection, query) and .add."}
          model: {type: boolean, description: "Lets it call toolcrib.model(prompt). Give the answer in an example as `model`."}
          native: {type: boolean, description: Needed by native-python.}
      limits: {type: object, description: 'By default {"timeout_s": 30, "memory_mb": 512}.'}
      tags: {type: array, items: {type: string}, description: Words to find it by.}
      category: {type: string, description: "One word, such as text or data."}
      rationale: {type: string, description: "For the reviewer: why this is needed, or what this version changes."}
      request: {type: string, description: The words of the user that led to this.}
      request_args: {type: object, description: The call that you mean to make. The reviewer sees its answer.}
      priority: {type: string, enum: [low, medium, high, critical], description: How soon it needs a reviewer.}
      base_version: {type: string, description: The version that you started from.}
      agent: {type: string, description: Your name.}
      use_cases: {type: array, items: {type: string}, description: Other tasks that it would serve.}
      similar_tools: {type: array, items: {type: string}, description: Live tools that came close.}
      safety_level: {type: string, enum: [safe, cautious, dangerous], description: "It follows from the permissions, so it can be left out."}

- name: get_proposal
  description: See a proposal's state, checks and feedback. With wait_s, wait for the reviewer's decision instead of asking again and again.
  annotations: {readOnlyHint: true, openWorldHint: false}
  inputSchema:
    type: object
    required: [id]
    properties:
      id: {type: integer, description: The id that propose_tool gave.}
      wait_s: {type: number, default: 0, minimum: 0, description: "Seconds to wait for the checks or for the reviewer, up to 300."}

- name: get_run
  description: Get the outcome of a call that gave WAITING because a person has to allow it first. It gives WAITING again until they have.
  annotations: {readOnlyHint: true, openWorldHint: false}
  inputSchema:
    type: object
    required: [id]
    properties:
      id: {type: integer, description: The `details.run` of that answer.}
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
