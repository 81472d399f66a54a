/** Writes the locale data to the folder that it is given. */

import { writeData } from './write.ts';

const [output] = process.argv.slice(2);
if (!output) throw new Error('Usage: tsx build/data/main.ts FOLDER');
await writeData(output);
