// What a reviewer does to a proposal, as actions that the history can name and take back.

import { backend } from '../backend';
import { Failure } from '../backend/failure';
import type { Ask, Proposal, ProposalSummary, Review } from '../backend/types';
import { anyDialogOpen } from '../design/dialogs';
import { actionHistory, type Action } from '../shell/history.svelte';
import { to } from '../shell/route';
import { router } from '../shell/router.svelte';
import { report, toast } from '../shell/toasts.svelte';
import { count } from '../text/units';
import { reveal } from './queue.svelte';
import { acceptRevision } from './shown.svelte';
import { isOpen } from './states';

/** A proposal as an action left it. */
type Outcome = Pick<Proposal, 'id' | 'tool' | 'state' | 'digest'>;

interface Decision extends Action {
  outcomes: Outcome[];
}

const DECISIONS: Partial<Record<Proposal['state'], string>> = {
  approved: 'the approval of',
  rejected: 'the rejection of',
  changes_requested: 'the request for changes to',
  needs_code: 'accepting the idea of',
};

const refusal = (name: string, why: string) =>
  new Failure('WRONG_STATE', `Nothing was undone, since ${why}.`, `It was ${name}.`);

/** The proposal as it is now, unless someone has moved it on since the action. */
async function unchanged(name: string, { id, tool, state, digest }: Outcome) {
  const now = await backend.call('review', { id });
  if (now.digest !== digest) throw refusal(name, `${tool} has a newer revision`);
  if (now.state !== state) throw refusal(name, `the proposal of ${tool} has moved on`);
  return now;
}

async function undoable(name: string, outcome: Outcome) {
  const now = await unchanged(name, outcome);
  if (now.can_undo) return now;
  const replaced = now.state === 'approved' ? 'is at another version or ' : '';
  throw refusal(name, `${now.tool} ${replaced}has a newer proposal`);
}

/** Runs an undo, and then opens its proposal. */
async function undoAndShow(name: string, work: () => Promise<Proposal>) {
  const from = location.hash;
  const proposal = await work();
  const show = () => {
    reveal(proposal);
    router.go(to.review(proposal.id));
  };
  // Its checks may have run again, for long enough that the reviewer is now reading or typing something else.
  const movedOn = location.hash !== from && location.hash !== to.review(proposal.id);
  if (movedOn || anyDialogOpen()) return toast(`Undid ${name}`, { title: 'Show it', run: show });
  show();
  toast(`Undid ${name}`);
}

function consequences({ state, tool, version, base_version, dependents }: Review) {
  if (state !== 'approved') return 'It returns to the queue. Its author may already have read what you wrote.';
  const users = dependents.length ? ` It is used by: ${dependents.join(', ')}.` : '';
  const calls = base_version ? `Calls of ${tool} go to ${base_version} again` : `${tool} leaves the library`;
  return `${calls}, and ${version} returns to the queue for a new approval.${users}`;
}

/** `asked` is whether the tool asked first, if the decision changed that. */
export function decisionAction(proposal: Proposal, asked?: Ask): Decision {
  const { id, tool, state, digest } = proposal;
  const outcome = { id, tool, state, digest };
  const name = `${DECISIONS[state]} ${tool}`;
  return {
    name,
    outcomes: [outcome],
    preview: () => undoable(name, outcome).then(consequences),
    undo: () =>
      undoAndShow(name, async () => {
        const { base_version } = await undoable(name, outcome);
        const undone = await backend.call('undo', { id });
        if (asked && base_version) await backend.call('set_ask', { name: tool, ask: asked });
        return undone;
      }),
  };
}

/** The decision that a proposal stands at, which may be from another window or an earlier day. */
export function decisionOn(proposal: Proposal): Decision {
  const isOwn = (action: Action): action is Decision => covers(action, proposal) && action.outcomes.length === 1;
  return actionHistory.findLast(isOwn) ?? decisionAction(proposal);
}

/** Whether undoing an action would take back the decision that this proposal stands at. */
const covers = (action: Action | Decision, proposal: Proposal): action is Decision =>
  'outcomes' in action &&
  action.outcomes.some(
    ({ id, state, digest }) => id === proposal.id && state === proposal.state && digest === proposal.digest,
  );

export function batchAction(rows: ProposalSummary[]): Decision {
  const name = `the approval of ${rows.length === 1 ? rows[0]?.tool : count(rows.length, 'tool')}`;
  const outcomes = rows.map(({ id, tool, digest }): Outcome => ({ id, tool, digest, state: 'approved' }));
  const sentence = (start: string, isNew: boolean) => {
    const left = rows.filter((row) => row.new_tool === isNew);
    return left.length ? [`${start}: ${left.map(({ tool }) => tool).join(', ')}.`] : [];
  };

  /** One that has moved on is left as it is, and does not hold up the others. */
  async function undo() {
    const results = await backend.call('undo_approvals', { items: rows.map(({ id, digest }) => ({ id, digest })) });
    results.forEach(({ error }, at) => {
      if (error) report({ message: `The approval of ${rows[at]?.tool} was not undone.`, hint: error.message });
    });
    const undone = results.filter(({ error }) => !error);
    if (undone.length) toast(`Undid the approval of ${count(undone.length, 'tool')}`);
  }

  return {
    name,
    outcomes,
    preview: () =>
      [
        'Each returns to the queue for a new approval.',
        ...sentence('Out of the library', true),
        ...sentence('Back to the version before', false),
      ].join('\n'),
    undo,
  };
}

/** A reviewer's revision is undone by another one, which has the files from before. */
export function revisionAction(name: string, before: Review, { id, tool, digest }: Proposal): Action {
  const { revision } = before;
  const texts = before.files.flatMap(({ path, text }) => (text === null ? [] : [[path, text] as const]));

  async function current() {
    const now = await backend.call('review', { id });
    if (now.digest !== digest) throw refusal(name, `${tool} has a newer revision`);
    if (!isOpen(now.state)) throw refusal(name, `${tool} has been ${now.state}`);
    return now;
  }

  return {
    name,
    preview: () =>
      current().then(() => `The files of revision ${revision} come back as a new revision, and are checked again.`),
    undo: () =>
      undoAndShow(name, async () => {
        const now = new Map((await current()).files.map(({ path, text }) => [path, text]));
        const files = Object.fromEntries(texts.filter(([path, text]) => now.get(path) !== text));
        const restored = await backend.call('revise', { id, digest, files });
        acceptRevision(restored.digest);
        return restored;
      }),
  };
}
