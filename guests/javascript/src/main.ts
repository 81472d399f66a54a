/** The component's entry. Everything at the top level of the runner happens once, before the snapshot. */

import { postponeCollection } from './engine.ts';
import { installGlobals } from './globals.ts';
import { installIntl } from './intl/index.ts';
import { installRadixText } from './radix.ts';
import { installShowing } from './showing.ts';
import { installSorting } from './sorting.ts';
import { installLocalTime } from './time/date.ts';
import { installStacks } from './tracebacks.ts';
import { prepareLexer } from './warming.ts';

installGlobals();
installRadixText();
installShowing();
installSorting();
installStacks();
installLocalTime();
installIntl();
prepareLexer();
postponeCollection();

export { run } from './jobs.ts';
