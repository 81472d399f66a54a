import BookOpen from '@lucide/svelte/icons/book-open';
import Cable from '@lucide/svelte/icons/cable';
import Cpu from '@lucide/svelte/icons/cpu';
import Eye from '@lucide/svelte/icons/eye';
import FolderOpen from '@lucide/svelte/icons/folder-open';
import FolderPen from '@lucide/svelte/icons/folder-pen';
import FolderPlus from '@lucide/svelte/icons/folder-plus';
import Globe from '@lucide/svelte/icons/globe';
import KeyRound from '@lucide/svelte/icons/key-round';
import MessagesSquare from '@lucide/svelte/icons/messages-square';
import Sparkles from '@lucide/svelte/icons/sparkles';
import Wrench from '@lucide/svelte/icons/wrench';

export const ICONS = {
  read: FolderOpen,
  write: FolderPen,
  create: FolderPlus,
  net: Globe,
  tcp: Cable,
  secrets: KeyRound,
  reveal: Eye,
  tools: Wrench,
  knowledge: BookOpen,
  model: Sparkles,
  native: Cpu,
  history: MessagesSquare,
};
