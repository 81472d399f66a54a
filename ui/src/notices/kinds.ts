// What each kind of notice is called, and where its cause is mended.

import type { NoticeKind } from '../backend/types';
import type { SettingsSection } from '../shell/route';

export const NOTICE_KINDS: Record<NoticeKind, { title: string; settings?: SettingsSection }> = {
  folder: { title: 'An edit was not taken' },
  context: { title: 'A context file and its tools differ' },
  mirror: { title: 'A skill is not in a client’s folder', settings: 'sharing' },
  sync: { title: 'The sync with the team failed', settings: 'sharing' },
  secret: { title: 'A secret is not available', settings: 'secrets' },
  profile: { title: 'A profile does not do what it says', settings: 'access' },
  setting: { title: 'A setting is not known' },
  task: { title: 'A scheduled task did not start' },
};
