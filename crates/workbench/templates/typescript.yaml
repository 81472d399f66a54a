name: TOOL_NAME
description: Count the words in a piece of text. Replace this with what your tool does.
implementation: typescript
parameters:
  text: {type: string, required: true, description: The text to count the words of.}
returns: {type: integer}
examples:
  - {args: {text: "one  two three"}, result: 3}
  - {args: {}, error: MISSING_PARAMETER}
code: |
  interface Args {
    text: string;
  }

  export function TOOL_NAME({ text }: Args): number {
    return text.split(/\s+/).filter(Boolean).length;
  }
tests: |
  import assert from "node:assert/strict";
  import { test } from "node:test";
  import { TOOL_NAME } from "./implementation.ts";

  test("empty text has no words", () => {
    assert.equal(TOOL_NAME({ text: "" }), 0);
  });
