// The evidence in six answers, and in sentences for its author.

import type { ChangedEffects, Effect, Finding, Review } from '../backend/types';
import type { StatusName } from '../design/status';
import { activities, callsChanged, changeInBrief, flatten, pairsOf, phrase } from '../effects/describe';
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
  | 'effects'
  | 'effects_observed'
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
  if (permissions.reveal.length) return answer('error', 'Sees secrets', added ? `${added} new` : 'As before');
  if (added) return answer('warning', `${added} new`, `${all} in all`);
  if (granted.length) return answer('warning', `${granted.length} granted`, `${all} in all`);
  return all ? answer('passed', 'None new', `${all} as before`) : answer('passed', 'None', 'Sandbox only');
}

const comparedOn = ({ compared, not_comparable: left }: Evidence['changes']) =>
  left.length ? `On ${compared} of ${compared + left.length} calls` : `On ${count(compared, 'call')}`;

function behaviour({ changes, base_version }: Evidence): Answer {
  const { behaviour, behaviour_unlisted: unlisted, compared } = changes;
  if (base_version === null) return answer('skipped', 'New tool', 'First version');
  if (behaviour.length)
    return answer('warning', `${behaviour.length + unlisted} changed`, `Of ${count(compared, 'call')}`);
  if (!compared) return answer('skipped', 'Unknown', 'No call compared');
  return answer('passed', 'The same', comparedOn(changes));
}

/** Why the effects that are listed may not be all, if so. */
function blindSpot({ effects: calls, checks }: Evidence): string | null {
  const kinds = flatten(calls.flatMap((call) => call.effects)).map(({ effect }) => effect.kind);
  if (kinds.includes('unseen')) return 'Some not seen';
  if (kinds.includes('more')) return 'Some not listed';
  if (calls.some((call) => call.missing_fixture)) return 'A fixture is missing';
  return checks.some(({ name, status }) => name === 'effects' && status === 'warned') ? 'It may do more' : null;
}

function effects(evidence: Evidence): Answer {
  const { effects: calls, effects_observed: observed, changes, base_version } = evidence;
  if (changes.effects.length) {
    const { text, grave } = changeInBrief(changes.effects);
    return answer(grave ? 'error' : 'warning', words(text), `On ${callsChanged(changes)}`);
  }
  if (!observed) return answer('skipped', 'Unknown', 'Not observed');
  const unknown = blindSpot(evidence);
  if (base_version !== null && changes.compared) {
    return unknown ? answer('warning', 'Partly known', unknown) : answer('passed', 'The same', comparedOn(changes));
  }
  if (!calls.length) return answer('skipped', 'Unknown', 'No example run');
  const [gravest, ...others] = activities(calls.flatMap((call) => call.effects));
  const seen = `In ${count(calls.length, 'call')}`;
  if (!gravest) return unknown ? answer('warning', 'Unknown', unknown) : answer('passed', 'None', seen);
  const changing = gravest !== 'reads' && gravest !== 'calls';
  const note = unknown ?? (others.length ? `Also ${others.join(', ')}` : seen);
  return answer(changing || unknown ? 'warning' : 'passed', words(gravest), note);
}

function tests({ tests, checks, changes, coverage, flags }: Evidence): Answer {
  const [passed, failed, removed] = [having(tests, 'passed'), having(tests, 'failed'), changes.tests_removed.length];
  if (failed) return answer('failed', `${failed} failed`, `${passed} passed`);
  if (removed) return answer('warning', `${removed} removed`, `${passed} passed`);
  if (!passed && having(checks, 'failed')) return answer('skipped', 'Not run', 'A check failed first');
  if (!passed) return answer('warning', 'None', 'No assertions');
  const untested = flags.find(({ kind }) => kind === 'untested');
  if (untested) return answer('warning', `${passed} passed`, words(untested.text));
  return answer(
    'passed',
    `${passed} passed`,
    coverage ? `${percent(coverage.percent / 100)} coverage` : 'Coverage unknown',
  );
}

export const verdictOf = (proposal: Evidence) => ({
  Checks: checks(proposal),
  Findings: findings(proposal),
  Permissions: permissions(proposal),
  Answers: behaviour(proposal),
  Effects: effects(proposal),
  Tests: tests(proposal),
});

const brief = (text: string) => (text.length > 80 ? `${[...text].slice(0, 79).join('')}…` : text);

function changedEffects(call: ChangedEffects): string {
  const said = (effect: Effect) => `${effect.kind === 'request' ? 'sends ' : ''}${brief(phrase(effect))}`;
  const changes = pairsOf(call).flatMap(({ before, after, fields }) => {
    if (!before || !after) return after ? `it now also ${said(after)}` : before ? `it no longer ${said(before)}` : [];
    if (phrase(before) !== phrase(after)) return `it now ${said(after)} (before: ${brief(phrase(before))})`;
    return `it ${said(after)} with a change of ${fields.join(' and ')}`;
  });
  const more = changes.length > 3 ? [`and ${changes.length - 3} more`] : [];
  const listed = [...changes.slice(0, 3), ...more].join('; ') || 'it does the same things in another order';
  return `With ${brief(argumentList(call.args)) || 'no arguments'}, ${listed}.`;
}

/** A first draft of a request for changes. */
export function objections({ findings, changes }: Evidence): string {
  const lines = [
    weighty(findings).map(({ file, line, message }) => `${file}:${line}: ${message}`),
    // The author reads this, and may not see what other callers sent or got.
    changes.effects.filter((call) => !call.private).map(changedEffects),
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
    ...permissions.reveal.map((name) => `It gets the real value of \`${name}\`, and could disclose it.`),
    ...errors.slice(0, 3).map(({ file, line, message }) => `${file}:${line}: ${message}`),
    ...(errors.length > 3 ? [`And ${count(errors.length - 3, 'more error')}.`] : []),
  ];
}
