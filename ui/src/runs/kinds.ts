import type { Effect, RunDetail, RunKind, RunState, RunSummary } from '../backend/types';

export const KINDS: Record<RunKind, string> = {
  call: 'Call',
  dry_run: 'Dry run',
  check: 'Checks',
  test: 'Tests',
  trial: 'Trial',
};

export const STATES: Record<RunState, string> = {
  running: 'Running',
  waiting: 'Waiting',
  paused: 'Paused',
  succeeded: 'Succeeded',
  failed: 'Failed',
  stopped: 'Stopped',
};

export const isUnderWay = ({ state }: RunSummary) => state === 'running' || state === 'waiting' || state === 'paused';

/** A dry run that had to stop has no result, and lists last what it stopped before. */
export function stoppedBefore({ kind, result, effects }: RunDetail): Effect | null {
  const stopped = kind === 'dry_run' && result?.status === 'partial' && result.result === null;
  return stopped ? (effects?.at(-1) ?? null) : null;
}
