format: 1
runtime: python
entry: implementation.py
category: code
tags: [github, issue, bug, tracker]
permissions:
  net: [api.github.com]
  secrets: {GITHUB_TOKEN: [api.github.com]}
functions:
  - name: github_issue
    description: >-
      Open an issue in a GitHub repository, with a title, a body and labels.
      Use it when the user asks to file a bug or a task on GitHub.
    parameters:
      repository: {type: string, required: true, description: "The repository, as owner/name."}
      title: {type: string, required: true, maxLength: 256, description: The issue's title.}
      body: {type: string, maxLength: 65536, description: "Its text, in Markdown."}
      labels: {type: array, items: {type: string}, description: The names of its labels.}
    returns:
      type: object
      properties:
        number: {type: integer}
        url: {type: string}
      required: [number, url]
    examples:
      - args: {repository: example/widgets, title: Export drops the last row, body: Seen in 2.4., labels: [bug]}
        http:
          - url: &issues https://api.github.com/repos/example/widgets/issues
            method: POST
            status: 201
            body: {number: 12, html_url: "https://github.com/example/widgets/issues/12", labels: [{name: bug}]}
        result: {number: 12, url: "https://github.com/example/widgets/issues/12"}
        effects:
          - kind: request
            method: POST
            url: *issues
            headers: {Accept: application/vnd.github+json}
            body: {title: Export drops the last row, body: Seen in 2.4., labels: [bug]}
      - args: {repository: example/mirror, title: Add a dark theme}
        http:
          - url: https://api.github.com/repos/example/mirror/issues
            status: 410
            body: {message: Issues are disabled for this repo}
        error: INVALID_INPUT
        effects:
          - {kind: request, method: POST, body: {title: Add a dark theme}}
      - {args: {repository: widgets, title: Add a dark theme}, error: INVALID_INPUT, effects: []}
