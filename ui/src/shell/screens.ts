import Activity from '@lucide/svelte/icons/activity';
import BookOpen from '@lucide/svelte/icons/book-open';
import Bot from '@lucide/svelte/icons/bot';
import Hand from '@lucide/svelte/icons/hand';
import Inbox from '@lucide/svelte/icons/inbox';
import LibraryBig from '@lucide/svelte/icons/library-big';
import Puzzle from '@lucide/svelte/icons/puzzle';
import ScrollText from '@lucide/svelte/icons/scroll-text';
import Settings from '@lucide/svelte/icons/settings';
import { to, type Route } from './route';

/** The screens that the sidebar leads to. */
export const SCREENS = [
  { id: 'review', title: 'Review', icon: Inbox, key: 'g r', address: to.review() },
  { id: 'held', title: 'Held calls', icon: Hand, key: 'g h', address: to.held() },
  { id: 'library', title: 'Library', icon: LibraryBig, key: 'g l', address: to.library() },
  { id: 'gaps', title: 'Gaps', icon: Puzzle, key: 'g g', address: to.gaps() },
  { id: 'knowledge', title: 'Knowledge', icon: BookOpen, key: 'g k', address: to.knowledge() },
  { id: 'agent', title: 'Agent', icon: Bot, key: 'g t', address: to.agent() },
  { id: 'runs', title: 'Runs', icon: Activity, key: 'g n', address: to.runs() },
  { id: 'audit', title: 'Audit', icon: ScrollText, key: 'g a', address: to.audit() },
  { id: 'settings', title: 'Settings', icon: Settings, key: 'g s', address: to.settings() },
] as const;

export const sectionOf = ({ screen }: Route) => (screen === 'tool' || screen === 'versions' ? 'library' : screen);
