// The addresses of the screens.

export type Route =
  | { screen: 'review'; id: number | null; list: QueueList }
  | { screen: 'held'; id: number | null }
  | { screen: 'library' }
  | { screen: 'tool'; name: string; tab: string; version: string | null }
  | { screen: 'versions'; name: string; from: string | null; to: string | null }
  | { screen: 'gaps'; id: number | null; log: boolean; ask: string }
  | { screen: 'knowledge'; collection: string | null }
  | { screen: 'agent'; id: number | null; scheduled: boolean }
  | { screen: 'runs'; id: number | null; tool: string }
  | { screen: 'audit' }
  | { screen: 'settings'; section: string };

const QUEUE_LISTS = ['waiting', 'returned', 'decided'] as const;
export type QueueList = (typeof QUEUE_LISTS)[number];

/** The tabs of Settings, and the parts that other screens link to. */
export type SettingsSection = 'general' | 'secrets' | 'model' | 'search' | 'knowledge' | 'access' | 'sharing';

function address(path: (string | number | null | undefined)[], query: Record<string, string | null | undefined> = {}) {
  const parts = path.flatMap((part) => (part ? [encodeURIComponent(part)] : []));
  const search = new URLSearchParams(Object.entries(query).flatMap(([key, value]) => (value ? [[key, value]] : [])));
  return `#/${parts.join('/')}${search.toString() && `?${search}`}`;
}

export const to = {
  review: (id?: number | null) => address(['review', id]),
  queue: (list: QueueList) => address(['review', list]),
  held: (id?: number) => address(['held', id]),
  library: () => address(['library']),
  tool: (name: string, tab?: string, version?: string | null) => address(['tool', name, tab], { version }),
  versions: (name: string, from?: string, to?: string) => address(['versions', name], { from, to }),
  gaps: (id?: number | null) => address(['gaps', id]),
  askGap: (ask: string) => address(['gaps'], { ask }),
  creationLog: () => address(['gaps', 'log']),
  knowledge: (collection?: string) => address(['knowledge', collection]),
  agent: (id?: number) => address(['agent', id]),
  schedule: () => address(['agent', 'scheduled']),
  runs: (id?: number | null, tool?: string) => address(['runs', id], { tool }),
  audit: () => address(['audit']),
  settings: (section?: SettingsSection) => address(['settings', section]),
};

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function parseRoute(hash: string): Route {
  const [path = '', search] = hash.replace(/^#\/?/, '').split('?');
  const [screen, name = '', tab = 'overview'] = path.split('/').map(decode);
  const query = new URLSearchParams(search);
  const id = /^\d+$/.test(name) ? Number(name) : null;
  if (screen === 'tool' && name) return { screen, name, tab, version: query.get('version') };
  if (screen === 'versions' && name) return { screen, name, from: query.get('from'), to: query.get('to') };
  if (screen === 'held') return { screen, id };
  if (screen === 'agent') return { screen, id, scheduled: name === 'scheduled' };
  if (screen === 'runs') return { screen, id, tool: query.get('tool') ?? '' };
  if (screen === 'gaps') return { screen, id, log: name === 'log', ask: query.get('ask') ?? '' };
  if (screen === 'knowledge') return { screen, collection: name || null };
  if (screen === 'settings') return { screen, section: name };
  if (screen === 'library' || screen === 'audit') return { screen };
  const list = QUEUE_LISTS.find((list) => list === name) ?? 'waiting';
  return { screen: 'review', id: screen === 'review' ? id : null, list };
}
