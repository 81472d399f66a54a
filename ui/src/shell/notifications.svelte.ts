// Tells a browser's user of a new proposal, a held call or an agent's notice. The desktop window's notifications come from Rust.

import { backend } from '../backend';
import type { HeldCall } from '../backend/types';
import icon from '../design/icon.svg';
import { intentOf } from '../held/wording';
import { anyOf, onChange } from '../live/changes.svelte';
import { spellOut } from '../text/invisible';
import { actorName, count } from '../text/units';
import { to } from './route';
import { router } from './router.svelte';
import { keep } from './toasts.svelte';

const supported = !backend.desktop && 'Notification' in window;

export const notifications = $state({ permission: supported ? Notification.permission : null });

export async function allowNotifications() {
  notifications.permission = await Notification.requestPermission();
}

async function announce(waiting: number) {
  const pending = await backend.call('proposals', { states: ['pending', 'needs_code'] }).catch(() => []);
  const [newest] = pending.filter((row) => !row.idea_accepted).sort((a, b) => b.updated_at - a.updated_at);
  if (!newest) return;
  const notification = new Notification(spellOut(`${newest.agent} proposes ${newest.tool}`), {
    body: `${count(waiting, 'proposal')} to review`,
    icon,
    tag: 'queue',
  });
  notification.onclick = () => {
    focus();
    router.go(to.review(newest.id));
  };
}

/** Shows what agents have to tell the user, until the returned function is called. */
export const passOnNotices = () =>
  onChange(anyOf('notice'), (notices) => {
    for (const { key: text } of notices) {
      // Labelled, so that an agent cannot speak as Toolcrib.
      keep({ kind: 'info', message: `An agent says: ${text}` });
      if (notifications.permission === 'granted' && !document.hasFocus()) {
        new Notification('An agent says', { body: spellOut(text), icon });
      }
    }
  });

function announceHeld({ id, tool, caller, effects }: HeldCall) {
  const notification = new Notification(spellOut(`${tool} wants to ${intentOf(effects)}`), {
    body: spellOut(`${actorName(caller)} waits for your answer`),
    icon,
    tag: `held ${id}`,
  });
  notification.onclick = () => {
    focus();
    router.go(to.held(id));
  };
}

export function notifyOfHeldCalls(calls: () => HeldCall[] | undefined) {
  let known: number[] | undefined;
  $effect(() => {
    const now = calls();
    const arrived = now?.findLast(({ id }) => known && !known.includes(id));
    if (arrived && notifications.permission === 'granted' && !document.hasFocus()) announceHeld(arrived);
    known = now?.map(({ id }) => id);
  });
}

export function notifyWhenQueueGrows(queue: () => number | undefined) {
  let before: number | undefined;
  $effect(() => {
    const now = queue();
    const grew = now !== undefined && before !== undefined && now > before;
    if (grew && notifications.permission === 'granted' && !document.hasFocus()) void announce(now);
    before = now;
  });
}
