// Calls that may destroy something or have a real effect. The core decides whether to ask, and says what is at stake.

import { backend } from '../backend';
import { sendWithConfirmation } from '../backend/confirm';
import type { Api } from '../backend/types';

type Params<M extends keyof Api> = Api[M]['params'];

/** The methods that take `confirmed`. One without parameters has every key, and is left out. */
type Confirmable = {
  [M in keyof Api]: string extends keyof Params<M> ? never : 'confirmed' extends keyof Params<M> ? M : never;
}[keyof Api];

export interface Confirmation {
  title: string;
  action: string;
  message: string;
  answer: (agreed: boolean) => void;
}

const WORDING: { [M in Confirmable]: (params: Params<M>) => [title: string, action: string] } = {
  begin_sign_in: ({ target }) => [`Replace ${'secret' in target ? target.secret : 'its token'}?`, 'Replace'],
  bench: ({ name }) => [`Benchmark ${name}, which may use the model?`, 'Run the benchmark'],
  erase_proposal: ({ id }) => [`Erase proposal ${id} for good?`, 'Erase'],
  erase_tool: ({ name }) => [`Erase ${name} for good?`, 'Erase'],
  remove_secret: ({ name }) => [`Remove ${name}?`, 'Remove'],
  remove_tool: ({ name }) => [`Remove ${name} from the library?`, 'Remove'],
  set_recording: ({ name }) => [`Stop recording ${name}?`, 'Stop recording'],
  set_secret: ({ name }) => [`Replace ${name}?`, 'Replace'],
  set_setting: ({ key }) =>
    key.startsWith('retention_') ? ['Keep fewer runs?', 'Erase them'] : ['Change this setting?', 'Change it'],
  set_unconfined: ({ name }) => [`Let ${name} run unconfined?`, 'Allow'],
  trust: ({ name, key }) =>
    key ? [`Trust this key as ${name}?`, 'Trust it'] : [`Stop trusting ${name}?`, 'Stop trusting'],
};

class Confirmations {
  /** The first is on the screen. */
  pending = $state.raw<Confirmation[]>([]);
}

export const confirmations = new Confirmations();

function confirm(question: Omit<Confirmation, 'answer'>): Promise<boolean> {
  return new Promise((resolve) => {
    const confirmation: Confirmation = {
      ...question,
      answer(agreed) {
        confirmations.pending = confirmations.pending.filter((other) => other !== confirmation);
        resolve(agreed);
      },
    };
    confirmations.pending = [...confirmations.pending, confirmation];
  });
}

/** Calls the core, and puts its question to the person if it has one. A no throws `Cancelled`. */
export function callWithConfirmation<M extends Confirmable>(method: M, params: Params<M>): Promise<Api[M]['result']> {
  const [title, action] = WORDING[method](params);
  return sendWithConfirmation(
    (confirmed) => backend.call(method, confirmed ? { ...params, confirmed } : params),
    (message) => confirm({ title, action, message }),
  );
}
