import Undo2 from '@lucide/svelte/icons/undo-2';
import type { Command } from './commands.svelte';
import { actionHistory, type Action } from './history.svelte';

export const undoCommand = (action: Action): Command => ({
  id: 'undo',
  title: `Undo ${action.name}`,
  icon: Undo2,
  key: 'u',
  decides: true,
  run: () => actionHistory.askToUndo(action),
});
