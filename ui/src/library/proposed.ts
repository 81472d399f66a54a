import { backend } from '../backend';
import { anyOf } from '../live/changes.svelte';
import { liveQuery } from '../live/query.svelte';

/** A skill has one name, whether it is written with `-` or `_`. */
const spelt = (name: string) => name.replaceAll('_', '-');

/** Gives a function that finds a tool's open proposal. */
export function liveOpenProposals() {
  const query = liveQuery(() => backend.call('proposals', {}), { on: anyOf('proposal'), restMs: 500 });
  return (tool: string) => query.value?.find((proposal) => spelt(proposal.tool) === spelt(tool));
}
