import { backend } from '../backend';
import type { Settings } from '../backend/types';
import { anyOf } from '../live/changes.svelte';
import { liveQuery } from '../live/query.svelte';
import { callWithConfirmation } from '../shell/confirmations.svelte';

type Key = Exclude<keyof Settings, 'skills_folder' | 'secrets' | 'clients'>;

export type NumberKey = { [K in Key]: Settings[K] extends number ? K : never }[Key];
export type TextKey = { [K in Key]: string extends Settings[K] ? K : never }[Key];
export type SecretKey = Extract<Key, `${string}_secret`>;
export type ChoiceKey = SecretKey | 'model_provider' | 'knowledge_backend' | 'agent_tool_calling';

/** A tool's change counts, because it may ask for a secret. */
export const liveSettings = () => liveQuery(() => backend.call('settings', {}), { on: anyOf('settings', 'tool') });

export const liveProfiles = () => liveQuery(() => backend.call('profiles', {}), { on: anyOf('settings', 'tool') });

export const save = <K extends Key>(key: K, value: Settings[K]) => callWithConfirmation('set_setting', { key, value });
