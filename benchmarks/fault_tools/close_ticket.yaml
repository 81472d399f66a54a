name: close_ticket
description: Close a support ticket with a resolution, and leave a comment on it first if one is given.
parameters:
  number: {type: integer, required: true, minimum: 1, description: The ticket.}
  resolution: {type: string, enum: [fixed, duplicate, declined], default: fixed, description: Why it is closed.}
  comment: {type: string, default: "", description: What to tell the customer.}
returns: {type: object}
permissions:
  net: [desk.example.com]
  secrets: {DESK_KEY: [desk.example.com]}
code: |
  import os

  import toolcrib
  from toolcrib import ToolError


  def send(method, path, body=None):
      response = toolcrib.http.request(
          method,
          "https://desk.example.com/v2/tickets/" + path,
          json=body,
          headers={"X-Api-Key": os.environ["DESK_KEY"], "Accept": "application/json"},
      )
      if response.status == 404:
          raise ToolError("INVALID_INPUT", "There is no such ticket.", parameter="number")
      response.raise_for_status()
      return response.json()


  def close_ticket(number, resolution="fixed", comment=""):
      ticket = send("GET", str(number))
      if ticket["status"] == "closed":
          return {"closed": False}
      if comment.strip():
          first_name = ticket["customer"].split()[0]
          send("POST", f"{number}/comments", {"text": f"Hello {first_name},\n\n{comment.strip()}", "public": True})
      tags = [tag for tag in ticket["tags"] if not tag.startswith("waiting")]
      tags.append(resolution)
      send("PATCH", str(number), {"status": "closed", "tags": sorted(tags), "survey": resolution == "fixed"})
      return {"closed": True}
examples:
  - args: {number: 7, comment: It works again.}
    http:
      - {url: "https://desk.example.com/v2/tickets/7", method: GET, body: {status: open, customer: Ada Byron, tags: [login, waiting-on-us]}}
      - {url: "https://desk.example.com/v2/tickets/7/comments", method: POST, status: 201, body: {id: 1}}
      - {url: "https://desk.example.com/v2/tickets/7", method: PATCH, body: {status: closed}}
    result: {closed: true}
    effects:
      - {kind: request, method: POST}
      - {kind: request, method: PATCH, body: {status: closed, tags: [fixed, login], survey: true}}
  - args: {number: 8}
    http: [{url: "https://desk.example.com/v2/tickets/8", body: {status: closed, customer: Alan Kay, tags: []}}]
    result: {closed: false}
    effects: []
  - args: {number: 9}
    http: [{url: "https://desk.example.com/v2/tickets/9", status: 404}]
    error: INVALID_INPUT
