format: 1
runtime: python
entry: implementation.py
functions:
- name: waiting
  description: Stands in for a real tool, under the name waiting.
  parameters:
    type: object
    properties: {}
    additionalProperties: false
  returns:
    type: integer
  examples:
  - args: {}
    result: 5
