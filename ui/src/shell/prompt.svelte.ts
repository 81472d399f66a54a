// Asks for a confirmation or one piece of text, from anywhere.

import { backend } from '../backend';

export interface Question {
  title: string;
  body?: string;
  /** Shown exactly, in a box. */
  quote?: string;
  field?: {
    label: string;
    placeholder?: string;
    multiline?: boolean;
    optional?: boolean;
    initial?: string;
    /** For a text that is to outlive the dialog. */
    oninput?: (text: string) => void;
  };
  action: string;
  submit: (text: string) => Promise<unknown>;
}

class Prompt {
  question = $state.raw<Question | null>(null);
}

export const prompt = new Prompt();

export function ask(question: Question) {
  prompt.question = question;
}

/** The system's folder picker, or a field for a path where there is none. */
export async function askForFolder(question: Omit<Question, 'field'>, label = 'Folder') {
  if (!backend.desktop)
    return ask({ ...question, field: { label, placeholder: 'A path on the machine that runs Toolcrib' } });
  const folder = await backend.desktop.pickFolder();
  if (folder) await question.submit(folder);
}
