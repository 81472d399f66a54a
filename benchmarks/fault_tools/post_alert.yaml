name: post_alert
description: Post an alert to a chat channel, and mention whoever is on call if it is critical.
parameters:
  channel: {type: string, required: true, description: "Such as #ops."}
  text: {type: string, required: true, description: "A headline, then any details on further lines."}
  level: {type: string, enum: [info, warning, critical], default: info, description: How urgent it is.}
returns: {type: object}
permissions:
  net: [chat.example.com]
  secrets: {CHAT_TOKEN: [chat.example.com]}
code: |
  import json
  import os
  import urllib.error
  import urllib.request

  from toolcrib import ToolError

  COLOURS = {"info": "#439fe0", "warning": "#daa038", "critical": "#a30200"}


  def post_alert(channel, text, level="info"):
      headline, _, details = text.strip().partition("\n")
      if not headline:
          raise ToolError("INVALID_INPUT", "The text is empty.", parameter="text")
      headline = f"[{level.upper()}] {headline[:120]}"
      message = {
          "channel": channel.lower() if channel.startswith("#") else "#" + channel.lower(),
          "text": "@oncall " + headline if level == "critical" else headline,
          "colour": COLOURS[level],
      }
      if details:
          message["details"] = details.splitlines()
      request = urllib.request.Request(
          "https://chat.example.com/api/messages",
          data=json.dumps(message).encode(),
          headers={"Authorization": "Bearer " + os.environ["CHAT_TOKEN"], "Content-Type": "application/json"},
      )
      try:
          with urllib.request.urlopen(request) as response:
              return {"id": json.load(response)["id"]}
      except urllib.error.HTTPError as error:
          raise ToolError("BACKEND_CONNECTION_FAILED", f"The chat answered {error.code}.") from None
examples:
  - args: {channel: "#ops", text: "Disk is full\nhost: db-1", level: critical}
    http: &posted [{url: "https://chat.example.com/api/messages", method: POST, body: {id: m1}}]
    result: {id: m1}
    effects:
      - kind: request
        method: POST
        body: {channel: "#ops", text: "@oncall [CRITICAL] Disk is full", colour: "#a30200", details: ["host: db-1"]}
  - {args: {channel: releases, text: Version 2.4 is out}, http: *posted, result: {id: m1}}
  - {args: {channel: ops, text: " "}, error: INVALID_INPUT}
