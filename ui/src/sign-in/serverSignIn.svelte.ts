import { onDestroy } from 'svelte';
import { backend } from '../backend';
import { Cancelled, Failure } from '../backend/failure';
import type { Proposal, SignInTarget } from '../backend/types';
import { attempt } from '../shell/toasts.svelte';
import { SignIn } from './signIn.svelte';

/** The sign-in of a server that is being added, which may turn out to need one. */
export class ServerSignIn extends SignIn {
  wanted = $state(false);
  /** The server refused to be added without one. */
  refused = $state(false);
  /** The name of the server whose answer is awaited. */
  #adding: string | null = null;

  constructor() {
    super();
    onDestroy(() => {
      const name = this.#adding;
      if (name !== null) void attempt(() => backend.call('cancel_add_upstream', { name }));
    });
  }

  get action(): string {
    return this.wanted ? 'Sign in' : 'Ask for its tools';
  }

  /** If `propose` meets a request to sign in, the form stays open and offers that. */
  async add(target: SignInTarget, name: string, propose: () => Promise<Proposal>): Promise<void> {
    this.refused = false;
    this.#adding = name;
    try {
      if (this.wanted) await this.run(target, name);
      else this.openProposal(await propose());
    } catch (thrown) {
      if (this.wanted || !(thrown instanceof Failure) || thrown.code !== 'NEEDS_SIGN_IN') throw thrown;
      this.refused = true;
      this.wanted = true;
      throw new Cancelled();
    } finally {
      this.#adding = null;
    }
  }
}
