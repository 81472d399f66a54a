format: 1
runtime: python
entry: implementation.py
category: documents
tags: [agent, pdf, docx, html]
dependencies: ["pypdf>=7.4,<8"]
permissions:
  read: [$PROJECT]
  model: true
limits: {timeout_s: 300}
functions:
  - name: document_query
    description: >-
      Read a PDF, Word, HTML, Markdown or text document from a file or URL, or answer questions about it with cited
      passages.
    parameters:
      document: {type: string, required: true, minLength: 1, description: A file's path or a URL.}
      queries: {type: array, items: {type: string, minLength: 1}, maxItems: 10, description: Questions to answer from it.}
      offset: {type: integer, default: 0, minimum: 0, description: The character to start the text at.}
      max_characters: {type: integer, default: 50000, minimum: 1, maximum: 1000000, description: How much text to give.}
      encoding: {type: string, minLength: 1, description: "The encoding of text that is not UTF-8, such as windows-1252."}
    returns: {type: object, properties: {kind: {type: string}}, required: [kind]}
    examples:
      - args: {document: page.html}
        files: {$PROJECT/page.html: "<html><script>x()</script><h1>Tea</h1><p>Brew &amp; wait.</p>"}
        result: {kind: html, text: "Tea\n\nBrew & wait.", characters: 17, next_offset: null}
      - args: {document: notes.md, queries: ["When is the launch?"]}
        files: {$PROJECT/notes.md: The launch is in May.}
        model: In May [1].
        result:
          kind: text
          answers: [{query: "When is the launch?", answer: "In May [1].", passages: [{number: 1, page: null, text: The launch is in May.}]}]
      - {args: {document: notes.md, encoding: unheard-of}, files: {$PROJECT/notes.md: Tea}, error: INVALID_INPUT}
      - {args: {document: absent.pdf}, error: INVALID_INPUT}
      - {args: {document: cut.pdf}, files: {$PROJECT/cut.pdf: "%PDF-1.4"}, error: DATA_FORMAT_ERROR}
