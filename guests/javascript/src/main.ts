/** The component's entry. Everything at the top level of the runner happens once, before the snapshot. */

import { postponeCollection } from './engine.ts';
import { installGlobals } from './globals.ts';
import { installIntl } from './intl/index.ts';
import { installLocalTime } from './time/date.ts';
import { prepareLexer } from './warming.ts';

installGlobals();
installLocalTime();
installIntl();
prepareLexer();
postponeCollection();

export { run } from './jobs.ts';
