name: archive_reports
description: Move dated reports from before a day into a folder for their month, and delete the empty ones.
parameters:
  before: {type: string, required: true, description: "A day, as 2025-03-01."}
  dry_run: {type: boolean, default: false, description: Only count them.}
returns: {type: object}
permissions:
  write: [$PROJECT/reports]
code: |
  import re
  from datetime import date
  from pathlib import Path

  from toolcrib import ToolError

  DATED = re.compile(r"(\d{4}-\d\d-\d\d)-.+")


  def archive_reports(before, dry_run=False):
      try:
          limit = date.fromisoformat(before.strip())
      except ValueError:
          raise ToolError("INVALID_INPUT", "Write the day as 2025-03-01.", parameter="before") from None
      folder = Path("reports")
      moved = deleted = 0
      for path in sorted(folder.iterdir()):
          found = DATED.fullmatch(path.name)
          if not found or not path.is_file():
              continue
          day = date.fromisoformat(found.group(1))
          if day >= limit:
              continue
          if path.stat().st_size == 0:
              deleted += 1
              if not dry_run:
                  path.unlink()
              continue
          moved += 1
          if not dry_run:
              target = folder / "archive" / f"{day.year}-{day.month:02}"
              target.mkdir(parents=True, exist_ok=True)
              path.rename(target / path.name.lower())
      return {"moved": moved, "deleted": deleted}
examples:
  - args: {before: "2025-03-01"}
    files: &reports
      $PROJECT/reports/2025-01-20-Sales.csv: "total\n12\n"
      $PROJECT/reports/2025-01-27-sales.csv: "total\n15\n"
      $PROJECT/reports/2025-02-03-sales.csv: ""
      $PROJECT/reports/2025-03-10-sales.csv: "total\n9\n"
      $PROJECT/reports/index.md: "Weekly sales.\n"
    result: {moved: 2, deleted: 1}
  - {args: {before: "2025-03-01", dry_run: true}, files: *reports, result: {moved: 2, deleted: 1}, effects: []}
  - {args: {before: March}, error: INVALID_INPUT}
