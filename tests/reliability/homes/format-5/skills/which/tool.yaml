format: 1
runtime: python
entry: implementation.py
functions:
- name: which
  description: Stands in for a real tool, under the name which.
  parameters:
    type: object
    properties: {}
    additionalProperties: false
  returns:
    type: integer
  examples:
  - args: {}
    result: 2
