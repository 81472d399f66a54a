// The proposals that the model is writing. That can take minutes, so it outlives the screen that started it.

import { SvelteMap } from 'svelte/reactivity';
import { backend } from '../backend';
import type { Proposal, ProposalId } from '../backend/types';
import { Task } from '../live/task.svelte';
import { actionHistory } from '../shell/history.svelte';
import { to } from '../shell/route';
import { router } from '../shell/router.svelte';
import { report, toast } from '../shell/toasts.svelte';
import { acceptRevision } from './shown.svelte';

const tasks = new SvelteMap<ProposalId, Task>();

export const writingOf = (id: ProposalId) => tasks.get(id);

export const writable = ({ state }: Proposal) => state === 'needs_code' || state === 'failed';

export async function haveWritten({ id, tool }: Proposal) {
  const task = tasks.get(id) ?? new Task();
  tasks.set(id, task);
  const isOnScreen = () => router.route.screen === 'review' && router.route.id === id;
  await task.run(async () => {
    const { digest, state } = await backend.call('generate', { id });
    acceptRevision(digest);
    actionHistory.record({ name: `having the model write ${tool}` });
    toast(
      `The model wrote ${tool}${state === 'failed' ? ', and it did not pass its checks' : ''}`,
      isOnScreen() ? undefined : { title: 'Review', run: () => router.go(to.review(id)) },
    );
  });
  const { failure } = task;
  if (failure && !isOnScreen()) report({ message: `${tool} was not written: ${failure.message}`, hint: failure.hint });
}
