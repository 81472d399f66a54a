// The list of proposals: which group is shown, in what order, and which are ticked.

import { SvelteMap } from 'svelte/reactivity';
import { backend } from '../backend';
import type { Proposal, ProposalId, ProposalSummary } from '../backend/types';
import { anyOf } from '../live/changes.svelte';
import { liveQuery } from '../live/query.svelte';
import { matcher } from '../text/matcher';
import { ORDERS } from './flags';
import { batchable, groupOf, isOpen, type Group } from './states';

type Settled = Pick<ProposalSummary, 'state' | 'updated_at' | 'idea_accepted' | 'waits_for_reviewer'>;

/** The proposal whose list is to be shown, once the core has said which that is. */
let revealing = $state.raw<Proposal | null>(null);

/** Has the queue show the list that holds a proposal. */
export function reveal(proposal: Proposal) {
  revealing = proposal;
}

export class Queue {
  group = $state<Group>('waiting');
  search = $state('');
  order = $state<keyof typeof ORDERS>('priority');
  /** The revision that is being read. */
  onScreen = $state.raw<Proposal | undefined>();

  /** Each tick holds for the digest that was there when it was made. */
  #ticks = new SvelteMap<ProposalId, string>();
  /** Decisions made here, until the list has caught up with them. */
  #settled = new SvelteMap<ProposalId, Settled>();
  #wantsDecided = $derived(this.group === 'decided');
  #open = liveQuery(() => backend.call('proposals', {}), { on: anyOf('proposal', 'tool') });
  #decided = liveQuery(
    async () => {
      if (!this.#wantsDecided) return undefined;
      const rows = await backend.call('proposals', { states: ['approved', 'rejected'] });
      return rows.sort((a, b) => b.updated_at - a.updated_at);
    },
    { on: anyOf('proposal') },
  );
  #source = $derived(this.#wantsDecided ? this.#decided : this.#open);
  #openRows = $derived(this.#current(this.#open.value));

  loaded = $derived(this.#source.value !== undefined);
  failure = $derived(this.#source.failure);
  rows = $derived.by(() => {
    const matches = matcher(this.search);
    return (this.#wantsDecided ? this.#current(this.#decided.value) : this.#openRows)
      .filter((row) => groupOf(row) === this.group)
      .filter((row) => !this.search || matches(`${row.tool} ${row.agent} ${row.description}`))
      .sort(ORDERS[this.order]);
  });
  ticked = $derived(this.#openRows.filter((row) => this.isTicked(row)));

  constructor() {
    $effect(() => {
      const wanted = revealing;
      if (!wanted) return;
      if (!isOpen(wanted.state)) return this.show('decided');
      const row = this.#open.value?.find(({ id }) => id === wanted.id);
      if (row && row.updated_at >= wanted.updated_at) this.show(groupOf(row));
    });
  }

  #current(rows: ProposalSummary[] = []) {
    return rows.map((row) => {
      const settled = this.#settled.get(row.id);
      return settled && settled.updated_at > row.updated_at ? { ...row, ...settled } : row;
    });
  }

  refresh = () => this.#source.refresh();

  count(group: Group) {
    return this.#openRows.filter((row) => groupOf(row) === group).length;
  }

  show(group: Group) {
    this.group = group;
    revealing = null;
  }

  /** Takes erased proposals out at once, so that none is selected again. */
  forget(erased: (row: ProposalSummary) => boolean) {
    const without = (rows: ProposalSummary[]) => rows.filter((row) => !erased(row));
    this.#open.amend(without);
    this.#decided.amend((rows) => rows && without(rows));
  }

  /** Shows a decision that was just made. */
  settle({ id, state, updated_at }: Pick<Proposal, 'id' | 'state' | 'updated_at'>, accepted = false) {
    this.#settled.set(id, { state, updated_at, idea_accepted: accepted, waits_for_reviewer: false });
  }

  /** Not while an older revision of it is being read: the tick would be for code that nobody has seen. */
  canTick(row: ProposalSummary) {
    const overtaken = this.onScreen?.id === row.id && this.onScreen.digest !== row.digest;
    return batchable(row) && !overtaken;
  }

  isTicked(row: ProposalSummary) {
    return this.#ticks.get(row.id) === row.digest && batchable(row);
  }

  tick(row: ProposalSummary, on = !this.isTicked(row)) {
    if (on) this.#ticks.set(row.id, row.digest);
    else this.#ticks.delete(row.id);
  }

  clearTicks() {
    this.#ticks.clear();
  }
}
