import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleMinus from '@lucide/svelte/icons/circle-minus';
import CirclePause from '@lucide/svelte/icons/circle-pause';
import CircleStop from '@lucide/svelte/icons/circle-stop';
import CircleX from '@lucide/svelte/icons/circle-x';
import Hand from '@lucide/svelte/icons/hand';
import Info from '@lucide/svelte/icons/info';
import OctagonAlert from '@lucide/svelte/icons/octagon-alert';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';

export const LOOKS = {
  passed: ['good', CircleCheck],
  succeeded: ['good', CircleCheck],
  warned: ['warn', TriangleAlert],
  warning: ['warn', TriangleAlert],
  failed: ['bad', CircleX],
  error: ['bad', OctagonAlert],
  skipped: ['neutral', CircleMinus],
  info: ['neutral', Info],
  paused: ['warn', CirclePause],
  waiting: ['warn', Hand],
  stopped: ['neutral', CircleStop],
  running: ['accent', null],
} as const;

export type StatusName = keyof typeof LOOKS;
export const toneOf = (status: StatusName) => LOOKS[status][0];
