/** The path in a skill that a link in its SKILL.md names. Null for one with a scheme or a host. */
export function linkedPath(written: string): string | null {
  const root = 'file:///';
  if (URL.canParse(written) || written.startsWith('//') || !URL.canParse(written, root)) return null;
  const path = new URL(written, root).pathname.slice(1) || 'SKILL.md';
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
