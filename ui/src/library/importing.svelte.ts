// Imports. One can take minutes, so it and its report outlive the dialog that started it.

import { backend } from '../backend';
import { Failure } from '../backend/failure';
import type { ImportReport } from '../backend/types';
import { Task } from '../live/task.svelte';
import { inBackground } from '../shell/background.svelte';

class Importing extends Task {
  report = $state.raw<ImportReport | null>(null);

  /** For when the outcome has been seen. One that is still to come is kept for the next look. */
  forget() {
    if (!this.busy) this.report = this.failure = null;
  }

  /** Of several sources, one that cannot be read stops no other. */
  start(sources: string[], approve: boolean) {
    return this.run(async () => {
      const all: ImportReport = { imported: [], refused: [] };
      this.report = null;
      for (const source of sources) {
        try {
          const { imported, refused } = await inBackground(
            `Importing ${source}…`,
            backend.call('import', { source, approve }),
          );
          // Several clients' folders often hold the same skill.
          all.imported.push(
            ...imported.filter((item) => all.imported.every(({ proposal }) => proposal !== item.proposal)),
          );
          all.refused.push(...refused);
        } catch (thrown) {
          if (sources.length === 1) throw thrown;
          all.refused.push({ path: source, reason: Failure.from(thrown).message });
        }
      }
      this.report = all;
    });
  }
}

export const importing = new Importing();
