// The screens that are loaded after the first one is up.

export { default as AgentScreen } from '../agent/AgentScreen.svelte';
export { default as AuditScreen } from '../audit/AuditScreen.svelte';
export { default as GapsScreen } from '../gaps/GapsScreen.svelte';
export { default as HeldScreen } from '../held/HeldScreen.svelte';
export { default as KnowledgeScreen } from '../knowledge/KnowledgeScreen.svelte';
export { default as LibraryScreen } from '../library/LibraryScreen.svelte';
export { default as RunsScreen } from '../runs/RunsScreen.svelte';
export { default as SettingsScreen } from '../settings/SettingsScreen.svelte';
export { default as ToolScreen } from '../tool/ToolScreen.svelte';
export { default as VersionsScreen } from '../versions/VersionsScreen.svelte';
