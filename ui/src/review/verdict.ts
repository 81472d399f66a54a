// The evidence in five answers, and in sentences for its author.

import type { Finding, Review } from '../backend/types';
import type { StatusName } from '../design/status';
import { entriesOf, written } from '../permissions/entries';
import { argumentList, inline } from '../text/json';
import { count, percent, words } from '../text/units';

type Evidence = Pick<
  Review,
  | 'checks'
  | 'findings'
  | 'waived'
  | 'tests'
  | 'coverage'
  | 'changes'
  | 'effective_permissions'
  | 'granted'
  | 'flags'
  | 'base_version'
>;

export interface Answer {
  status: StatusName;
  value: string;
  note: string;
}

const answer = (status: StatusName, value: string, note: string): Answer => ({ status, value, note });
const having = <T extends { status: string }>(items: T[], status: T['status']) =>
  items.filter((item) => item.status === status).length;

/** Those above `info`, errors first. */
export const weighty = (findings: Finding[]) =>
  (['error', 'warning'] as const).flatMap((wanted) => findings.filter(({ severity }) => severity === wanted));

function checks({ checks }: Evidence): Answer {
  const [passed, warned, failed] = [having(checks, 'passed'), having(checks, 'warned'), having(checks, 'failed')];
  const names = (wanted: string) =>
    checks.flatMap(({ name, status }) => (status === wanted ? [words(name)] : [])).join(', ');
  if (failed) return answer('failed', `${failed} failed`, names('failed'));
  if (warned) return answer('warned', `${warned} warned`, names('warned'));
  return passed ? answer('passed', 'All passed', count(passed, 'check')) : answer('skipped', 'Not run', 'No verdict');
}

function findings({ findings, waived, checks }: Evidence): Answer {
  const standing = weighty(findings);
  const errors = standing.filter(({ severity }) => severity === 'error').length;
  const notes = findings.length - standing.length;
  const note = waived.length ? `${waived.length} waived` : notes ? count(notes, 'note') : 'By static rules';
  if (errors)
    return answer('error', count(errors, 'error'), standing.length > errors ? `${standing.length} in all` : note);
  if (standing.length) return answer('warning', count(standing.length, 'warning'), note);
  const looked = checks.some(({ name, status }) => name === 'security' && status !== 'skipped');
  return looked ? answer('passed', 'None', note) : answer('skipped', 'Not run', note);
}

function permissions({ effective_permissions: permissions, granted, changes }: Evidence): Answer {
  const entries = entriesOf(permissions).map(written);
  const all = entries.length;
  const added = changes.permissions_added.filter((entry) => entries.includes(entry)).length;
  if (permissions.native) return answer('error', 'Native', added ? `${added} new` : 'As before');
  if (added) return answer('warning', `${added} new`, `${all} in all`);
  if (granted.length) return answer('warning', `${granted.length} granted`, `${all} in all`);
  return all ? answer('passed', 'None new', `${all} as before`) : answer('passed', 'None', 'Sandbox only');
}

function behaviour({ changes, base_version }: Evidence): Answer {
  const { behaviour, compared, not_comparable: left } = changes;
  if (base_version === null) return answer('skipped', 'New tool', 'No earlier answers');
  if (behaviour.length) return answer('warning', `${behaviour.length} changed`, `Of ${count(compared, 'call')}`);
  if (!compared) return answer('skipped', 'Unknown', 'No call compared');
  return answer(
    'passed',
    'The same',
    left.length ? `On ${compared} of ${compared + left.length} calls` : `On ${count(compared, 'call')}`,
  );
}

function tests({ tests, checks, changes, coverage, flags }: Evidence): Answer {
  const [passed, failed, removed] = [having(tests, 'passed'), having(tests, 'failed'), changes.tests_removed.length];
  if (failed) return answer('failed', `${failed} failed`, `${passed} passed`);
  if (removed) return answer('warning', `${removed} removed`, `${passed} passed`);
  if (!passed && having(checks, 'failed')) return answer('skipped', 'Not run', 'A check failed first');
  if (!passed) return answer('warning', 'None', 'Nothing is asserted');
  const untested = flags.find(({ kind }) => kind === 'untested');
  if (untested) return answer('warning', `${passed} passed`, words(untested.text));
  return answer(
    'passed',
    `${passed} passed`,
    coverage ? `${percent(coverage.percent / 100)} of lines run` : 'Coverage unknown',
  );
}

export const verdictOf = (proposal: Evidence) => ({
  Checks: checks(proposal),
  Findings: findings(proposal),
  Permissions: permissions(proposal),
  Answers: behaviour(proposal),
  Tests: tests(proposal),
});

/** A first draft of a request for changes. */
export function objections({ findings, changes }: Evidence): string {
  const brief = (text: string) => (text.length > 80 ? `${[...text].slice(0, 79).join('')}…` : text);
  const lines = [
    weighty(findings).map(({ file, line, message }) => `${file}:${line}: ${message}`),
    // The author reads this, and may not see what other callers sent or got.
    changes.behaviour
      .filter((call) => !call.private)
      .map(
        ({ args, before, after }) =>
          `With ${brief(argumentList(args)) || 'no arguments'}, the answer was ${brief(inline(before))} and is now ${brief(inline(after))}.`,
      ),
    changes.breaking.map((change) => `This breaks callers: ${change}`),
    changes.tests_removed.map((test) => `This test is gone: ${brief(test)}`),
  ];
  return lines.flatMap((kind) => kind.slice(0, 3)).join('\n');
}

/** What must not be approved by one stray key. */
export function graveRisks({ effective_permissions: permissions, findings }: Evidence): string[] {
  const errors = findings.filter(({ severity }) => severity === 'error');
  return [
    ...(permissions.native ? ['It runs as a process on this machine, outside the WebAssembly sandbox.'] : []),
    ...errors.slice(0, 3).map(({ file, line, message }) => `${file}:${line}: ${message}`),
    ...(errors.length > 3 ? [`And ${count(errors.length - 3, 'more error')}.`] : []),
  ];
}
