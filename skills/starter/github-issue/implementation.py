"""Opens an issue through GitHub's REST API."""

import os
import re
from typing import Any

import toolcrib
from toolcrib import ToolError

REPOSITORY = re.compile(r"[\w-]+/(?!\.+$)[\w.-]+", re.ASCII)
ERROR_CODES = {
    401: "PERMISSION_DENIED",
    403: "PERMISSION_DENIED",
    404: "INVALID_INPUT",
    410: "INVALID_INPUT",
    422: "INVALID_INPUT",
}


def github_issue(
    repository: str, title: str, body: str = "", labels: list[str] | None = None
) -> dict[str, Any]:
    """Opens the issue, and gives its number and address."""
    if not REPOSITORY.fullmatch(repository):
        raise ToolError("INVALID_INPUT", "Write it as owner/name.", parameter="repository")
    if not title.strip():
        raise ToolError("INVALID_INPUT", "The title is empty.", parameter="title")
    fields = {"title": title.strip(), "body": body, "labels": labels}
    response = toolcrib.http.post(
        f"https://api.github.com/repos/{repository}/issues",
        headers=_headers(),
        json={name: value for name, value in fields.items() if value},
    )
    if response.status != 201:
        code = ERROR_CODES.get(response.status, "BACKEND_CONNECTION_FAILED")
        raise ToolError(code, f"GitHub answered {response.status}: {response.text[:300]}")
    issue = response.json()
    applied = {label["name"].lower() for label in issue["labels"]}
    dropped = [label for label in labels or [] if label.lower() not in applied]
    if dropped:
        toolcrib.warn(f"GitHub did not apply these labels: {', '.join(dropped)}.")
    return {"number": issue["number"], "url": issue["html_url"]}


def _headers() -> dict[str, str]:
    token = os.environ.get("GITHUB_TOKEN")
    if not token:
        hint = "Ask the user to run: toolcrib secret set GITHUB_TOKEN"
        raise ToolError("PERMISSION_DENIED", "GITHUB_TOKEN is not set.", suggestion=hint)
    return {
        "Accept": "application/vnd.github+json",
        "Authorization": f"Bearer {token}",
        "User-Agent": "toolcrib-github-issue",
        "X-GitHub-Api-Version": "2022-11-28",
    }
