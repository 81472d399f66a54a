// A folder of notes in the project, and a tool that changes, creates and deletes in it.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { core } from './window';

export const OLD_NOTES = { 'draft.txt': 'half a thought\n', 'todo.txt': 'buy milk\ncall the bank\n' };

export const notePath = (name = '') => join(core.project, 'notes', name);

export function resetNotes() {
  rmSync(notePath(), { recursive: true, force: true });
  mkdirSync(notePath());
  for (const [name, text] of Object.entries(OLD_NOTES)) writeFileSync(notePath(name), text);
}

export const readNotes = () =>
  Object.fromEntries(readdirSync(notePath()).map((name) => [name, readFileSync(notePath(name), 'utf8')]));

export const tidier = (name: string) => ({
  name,
  description: 'Move a finished item out of the list of things to do, and drop the draft.',
  parameters: { item: { type: 'string', required: true, description: 'What is finished.' } },
  code: `from pathlib import Path

def ${name}(item):
    todo = Path("notes/todo.txt")
    left = [line for line in todo.read_text().splitlines() if line != item]
    todo.write_text("".join(line + "\\n" for line in left))
    Path("notes/done.txt").write_text(item + "\\n")
    Path("notes/draft.txt").unlink(missing_ok=True)
    return len(left)
`,
  permissions: { write: ['$PROJECT/notes'] },
  examples: [{ args: { item: 'a' }, files: { 'notes/todo.txt': 'a\nb\n', 'notes/draft.txt': 'x' }, result: 1 }],
});
