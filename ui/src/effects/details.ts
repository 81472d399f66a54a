// All that an effect holds beyond its one line.

import type { Effect } from '../backend/types';
import { pretty } from '../text/json';
import { describe } from './describe';

const PAYLOAD_TITLES: Partial<Record<Effect['kind'], string>> = {
  request: 'Body',
  change: 'It then holds',
  connect: 'Messages',
  call: 'Arguments',
  state: 'Value',
  model: 'Prompt',
};

export function detailsOf(effect: Effect): { title: string; text: string }[] {
  const { payload } = describe(effect);
  const headers = effect.kind === 'request' ? Object.entries(effect.headers) : [];
  return [
    { title: 'Headers', text: headers.map(([name, value]) => `${name}: ${value}`).join('\n') },
    {
      title: PAYLOAD_TITLES[effect.kind] ?? 'Content',
      text: typeof payload === 'string' ? payload : payload === undefined ? '' : pretty(payload),
    },
    { title: 'It held', text: effect.kind === 'delete' ? (effect.text ?? '') : '' },
  ].filter(({ text }) => text);
}
