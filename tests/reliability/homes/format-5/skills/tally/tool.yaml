format: 1
runtime: python
entry: implementation.py
functions:
- name: tally
  description: Stands in for a real tool, under the name tally.
  parameters:
    type: object
    properties: {}
    additionalProperties: false
