import { onDestroy } from 'svelte';
import { backend } from '../backend';
import { Cancelled } from '../backend/failure';
import type { BegunSignIn, Proposal, SignInTarget } from '../backend/types';
import { callWithConfirmation } from '../shell/confirmations.svelte';
import { to } from '../shell/route';
import { router } from '../shell/router.svelte';
import { attempt, keep, toast } from '../shell/toasts.svelte';
import { blankOptions, readOptions } from './options';

/** A dialog's OAuth sign-in. It is cancelled when the component that made it goes. */
export class SignIn {
  typed = $state(blankOptions());
  /** The one that waits for the browser. */
  waiting = $state.raw<BegunSignIn | null>(null);
  failed = $state(false);
  #closed = false;

  constructor() {
    onDestroy(() => {
      this.#closed = true;
      this.cancel();
    });
  }

  /** Goes on to the proposal, if one comes of it. Throws `Cancelled` if the person gives up. */
  async run(target: SignInTarget, name: string): Promise<void> {
    this.failed = false;
    try {
      await this.#run(target, name);
    } catch (thrown) {
      this.failed = !(thrown instanceof Cancelled);
      throw thrown;
    }
  }

  async #run(target: SignInTarget, name: string): Promise<void> {
    const begun = await callWithConfirmation('begin_sign_in', { target, options: readOptions(this.typed) });
    this.waiting = begun;
    if (this.#closed) {
      this.cancel();
      throw new Cancelled();
    }
    void this.openBrowser();
    try {
      const { proposal, warnings } = await backend.call('finish_sign_in', { id: begun.id });
      const message = `Signed in for ${name}`;
      if (warnings.length) keep({ kind: 'warning', message, hint: warnings.join('\n') });
      else toast(message);
      if (proposal) this.openProposal(proposal);
    } catch (thrown) {
      throw this.waiting ? thrown : new Cancelled();
    } finally {
      this.waiting = null;
    }
  }

  /** If the dialog was closed too late to stop the proposal, it is only announced. */
  protected openProposal({ id, tool }: Proposal): void {
    const open = () => router.go(to.review(id));
    if (this.#closed) toast(`${tool} had already been proposed`, { title: 'Review', run: open });
    else open();
  }

  async openBrowser(): Promise<void> {
    const url = this.waiting?.url;
    if (url) await attempt(() => backend.openLink(url));
  }

  cancel(): void {
    if (!this.waiting) return;
    const { id } = this.waiting;
    this.waiting = null;
    void attempt(() => backend.call('cancel_sign_in', { id }));
  }
}
