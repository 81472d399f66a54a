name: log_expense
description: Add an expense to its month's CSV ledger, and update that month's totals by category.
parameters:
  day: {type: string, required: true, pattern: '^\d{4}-\d\d-\d\d$', description: "As 2025-03-18."}
  amount: {type: number, required: true, minimum: 0.01, maximum: 100000, description: What it cost.}
  category: {type: string, default: other, description: Such as travel.}
  note: {type: string, default: "", description: What it was for.}
returns: {type: object}
permissions:
  write: [$PROJECT/expenses]
code: |
  import csv
  import json
  from pathlib import Path

  COLUMNS = ["day", "amount", "category", "note"]


  def log_expense(day, amount, category="other", note=""):
      ledger = Path("expenses") / f"{day[:7]}.csv"
      ledger.parent.mkdir(exist_ok=True)
      is_new = not ledger.exists()
      category = category.strip().lower()
      with ledger.open("a", newline="") as file:
          writer = csv.writer(file, lineterminator="\n")
          if is_new:
              writer.writerow(COLUMNS)
          writer.writerow([day, f"{amount:.2f}", category if category else "other", note.strip()[:80]])
      totals = {}
      with ledger.open(newline="") as file:
          rows = list(csv.DictReader(file))
      for row in rows:
          totals[row["category"]] = round(totals.get(row["category"], 0) + float(row["amount"]), 2)
      ledger.with_suffix(".json").write_text(json.dumps(totals, indent=2, sort_keys=True) + "\n")
      return {"entries": len(rows)}
examples:
  - args: {day: "2025-03-18", amount: 12.5, category: Meals, note: Lunch with Ada}
    files:
      $PROJECT/expenses/2025-03.csv: "day,amount,category,note\n2025-03-02,40.00,travel,Train\n"
    result: {entries: 2}
    effects:
      - kind: change
        path: expenses/2025-03.csv
        text: "day,amount,category,note\n2025-03-02,40.00,travel,Train\n2025-03-18,12.50,meals,Lunch with Ada\n"
      - {kind: create, path: expenses/2025-03.json}
  - args: {day: "2025-04-01", amount: 3}
    files: {$PROJECT/expenses/README.md: "One ledger a month.\n"}
    result: {entries: 1}
