import { Cancelled, Failure } from '../backend/failure';

export interface Toast {
  id: number;
  kind: 'succeeded' | 'failed' | 'warning' | 'info';
  message: string;
  hint?: string | null;
  action?: { title: string; run: () => unknown };
}

const SHOWN_MS = 6000;
const EXPLAINED_MS = 3000;
const MOST_KEPT = 3;

let lastId = 0;
/** The id of the last message that said that something was done. */
let lastDone = 0;

export const toasts = $state<{ shown: Toast[] }>({ shown: [] });

export function dismiss(id: number) {
  toasts.shown = toasts.shown.filter((toast) => toast.id !== id);
}

/** Says that something was done. It takes the place of the last such message, so that a fast reviewer sees one. */
export function toast(message: string, action?: Toast['action'], kind: Toast['kind'] = 'succeeded') {
  dismiss(lastDone);
  const id = ++lastId;
  lastDone = id;
  toasts.shown = [...toasts.shown, { id, kind, message, action }];
  setTimeout(() => dismiss(id), SHOWN_MS);
}

/** Says why a key or a click did nothing. It leaves the last message, and so its Undo, where it is. */
export function explain(message: string) {
  if (toasts.shown.some((toast) => toast.message === message)) return;
  const id = ++lastId;
  toasts.shown = [...toasts.shown, { id, kind: 'info', message }];
  setTimeout(() => dismiss(id), EXPLAINED_MS);
}

/** It stays until it is dismissed. */
export function keep(kept: Omit<Toast, 'id'>) {
  const others = toasts.shown.filter((toast) => toast.message !== kept.message);
  toasts.shown = [...others, { id: ++lastId, ...kept }].slice(-MOST_KEPT);
}

export const report = ({ message, hint }: Pick<Failure, 'message' | 'hint'>) => keep({ kind: 'failed', message, hint });

export async function attempt(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (thrown) {
    if (!(thrown instanceof Cancelled)) report(Failure.from(thrown));
  }
}
