import type { Runtime } from '../backend/types';

export const RUNTIMES: Record<Runtime, string> = {
  python: 'Python',
  javascript: 'JavaScript',
  typescript: 'TypeScript',
  bash: 'Bash',
  hybrid: 'Python with shell',
  'native-python': 'Native Python',
  workflow: 'Workflow',
  upstream: 'MCP server',
};
