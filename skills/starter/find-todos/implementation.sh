# Lists the notes that a project's files mark with words such as TODO.

set -euo pipefail

# A folder that is not granted looks absent too. For that one, `cd` fails with the host's own refusal.
if [ ! -d "$folder" ] && [[ $(cat -- "$folder" 2>&1 > /dev/null) != *"Permission denied"* ]]; then
  toolcrib error INVALID_INPUT "There is no folder $folder."
fi
cd -- "$folder"

words=$(jq -r 'join("|")' <<< "$markers")
skipped=(--exclude-dir={'.?*',node_modules,target,dist,build,vendor,venv,__pycache__})

unread=$(mktemp)

# Status 1 means only that nothing was found, and 2 that some file could not be read.
{ grep -rnIHwE "${skipped[@]}" -e "$words" . 2> "$unread" || [ $? -le 2 ]; } |
  jq -Rn --arg words "$words" --argjson limit "$limit" '
    [inputs | capture("^\\./(?<file>.*?):(?<line>[0-9]+):.*?\\b(?<marker>" + $words + ")\\b[\\s:-]*(?<text>.*)")]
    | map(.line |= tonumber | .text |= (sub("\\s*(\\*/|-->)?\\s*$"; "") | .[:200]))
    | sort_by(.file, .line)
    | {counts: (group_by(.marker) | map({key: .[0].marker, value: length}) | from_entries), notes: .[:$limit]}'

if [ -s "$unread" ]; then
  names=$(sed -E 's/^grep: (\.\/)?//; s/: .*//' "$unread" | jq -Rrn '[inputs] | sort | .[:10] + (if length > 10 then ["and \(length - 10) more"] else [] end) | join(", ")')
  toolcrib warn "Passed over files that are closed or unreadable: $names"
fi
