// The grammars, and which of their tokens get a colour. Loaded only once code is on the screen.

import type { Language } from '@codemirror/language';
import { tagHighlighter, tags } from '@lezer/highlight';

export { highlightTree } from '@lezer/highlight';

export const highlighter = tagHighlighter([
  { tag: tags.keyword, class: 'syntax-keyword' },
  { tag: [tags.string, tags.regexp], class: 'syntax-string' },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.escape], class: 'syntax-literal' },
  { tag: tags.comment, class: 'syntax-comment' },
  {
    tag: [
      tags.function(tags.variableName),
      tags.function(tags.definition(tags.variableName)),
      tags.function(tags.propertyName),
      tags.definition(tags.propertyName),
      tags.className,
      tags.typeName,
    ],
    class: 'syntax-name',
  },
]);

export async function languageOf(path: string): Promise<Language | null> {
  switch (path.split('.').at(-1)) {
    case 'py':
      return (await import('@codemirror/lang-python')).pythonLanguage;
    case 'js':
    case 'mjs':
      return (await import('@codemirror/lang-javascript')).javascriptLanguage;
    case 'ts':
    case 'mts':
      return (await import('@codemirror/lang-javascript')).typescriptLanguage;
    case 'json':
      return (await import('@codemirror/lang-json')).jsonLanguage;
    case 'yaml':
    case 'yml':
      return (await import('@codemirror/lang-yaml')).yamlLanguage;
    case 'sh': {
      const { StreamLanguage } = await import('@codemirror/language');
      return StreamLanguage.define((await import('@codemirror/legacy-modes/mode/shell')).shell);
    }
    default:
      return null;
  }
}
