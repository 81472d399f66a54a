import { createContext } from 'svelte';
import type { Draft } from './draft.svelte';

/** The draft of the proposal that a component is part of. */
export const [sharedDraft, shareDraft] = createContext<Draft>();
