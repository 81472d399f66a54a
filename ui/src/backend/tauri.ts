// The backend of the desktop window.

import { invoke } from '@tauri-apps/api/core';
import { listen } from '@tauri-apps/api/event';
import type { Backend } from './backend';
import { Failure } from './failure';
import { readJson, writeJson } from './json';
import type { Api, Change } from './types';

function command<T>(name: string, args?: Record<string, unknown>): Promise<T> {
  return invoke<T>(name, args).catch((thrown: unknown) => {
    throw Failure.from(thrown);
  });
}

/** The JSON goes both ways as text, since Tauri's own reading and writing round large integers. */
async function call<M extends keyof Api>(method: M, params: Api[M]['params']): Promise<Api[M]['result']> {
  // The bytes come as a list where Tauri falls back on messages.
  const bytes = await command<ArrayBuffer | number[]>('api', { method, params: writeJson(params) });
  const text = new TextDecoder().decode(Array.isArray(bytes) ? Uint8Array.from(bytes) : bytes);
  return readJson(text) as Api[M]['result'];
}

function on<T>(event: string, handle: (payload: T) => void, ready?: () => void): () => void {
  const listening = listen<T>(event, ({ payload }) => handle(payload));
  void listening.then(ready);
  return () => void listening.then((stop) => stop());
}

export function tauriBackend(): Backend {
  return {
    call,
    follow: (listener) => on<Change[]>('changes', listener.changes, () => listener.connection('connected')),
    saveText: (name, text) => command('save_text', { name, text }),
    openLink: (url) => command('open_link', { url }),
    desktop: {
      pickFolder: () => command('pick_folder'),
      openFolder: (path) => command('open_folder', { path }),
      onMenu: (handle) => on('menu', handle),
      onOpen: (handle) => on('open', handle),
      onDrag(hover, drop) {
        const stops = [
          on('tauri://drag-enter', () => hover(true)),
          on('tauri://drag-leave', () => hover(false)),
          on<{ paths: string[] }>('tauri://drag-drop', ({ paths }) => {
            hover(false);
            drop(paths);
          }),
        ];
        return () => stops.forEach((stop) => stop());
      },
    },
  };
}
