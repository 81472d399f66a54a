// What the screens need from the core, whichever transport reaches it.

import type { Api, Change } from './types';

export type Connection = 'connecting' | 'connected' | 'lost' | 'refused';

export interface Listener {
  changes(changes: Change[]): void;
  connection(state: Connection): void;
}

export interface Backend {
  call<M extends keyof Api>(method: M, params: Api[M]['params']): Promise<Api[M]['result']>;
  /** Follows every process's writes until the returned function is called. */
  follow(listener: Listener): () => void;
  /** Answers with where the text went, or null if the person cancelled. */
  saveText(name: string, text: string): Promise<string | null>;
  openLink(url: string): Promise<void>;
  /** Null in a browser, which may be on another machine than the library. */
  desktop: Desktop | null;
}

export interface Desktop {
  pickFolder(): Promise<string | null>;
  openFolder(path: string): Promise<void>;
  onMenu(handle: (id: string) => void): () => void;
  /** A notification was clicked. */
  onOpen(handle: (address: string) => void): () => void;
  onDrag(hover: (over: boolean) => void, drop: (paths: string[]) => void): () => void;
}
