export const MODIFIER = /Mac/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

/** A key press as commands name it: `j`, `A`, `?`, `Enter`, `mod+k`. */
export function keyOf(event: KeyboardEvent): string {
  // Caps Lock must not turn `a` into `A`, which is another command.
  const letter = /^[a-z]$/i.test(event.key);
  const key = !letter ? event.key : event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  return `${event.ctrlKey || event.metaKey ? 'mod+' : ''}${event.altKey ? 'alt+' : ''}${key}`;
}

/** Whether the focused element has its own use for the key. */
export function belongsToFocus({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.isContentEditable || target.matches('textarea, select, input:not([type=checkbox], [type=radio])')) {
    return true;
  }
  if (key.startsWith('Arrow')) return target.matches('input, [role=region], .well');
  return key === 'Enter' && target.matches('a, button, summary, input');
}

/** Whether the key would put a character into a field. */
export const isCharacter = ({ key, ctrlKey, metaKey }: KeyboardEvent) => [...key].length === 1 && !ctrlKey && !metaKey;

/** A held Enter would press each button and send each form that takes the focus next. In a text it makes new lines. */
export function ignoreHeldEnter(event: KeyboardEvent) {
  if (event.key !== 'Enter' || !event.repeat) return;
  const { target } = event;
  const multiline = target instanceof HTMLElement && (target.isContentEditable || target.matches('textarea'));
  if (multiline && keyOf(event) === 'Enter') return;
  event.preventDefault();
  event.stopPropagation();
}
