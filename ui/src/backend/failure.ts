/** An error fit to show: the core's own, or the transport's. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint: string | null = null,
  ) {
    super(message);
  }

  static from(thrown: unknown): Failure {
    if (thrown instanceof Failure) return thrown;
    if (typeof thrown !== 'object' || thrown === null || !('message' in thrown)) {
      return new Failure('UNEXPECTED', String(thrown));
    }
    const code = 'code' in thrown && typeof thrown.code === 'string' ? thrown.code : 'UNEXPECTED';
    const hint = 'hint' in thrown && typeof thrown.hint === 'string' ? thrown.hint : null;
    return new Failure(code, String(thrown.message), hint);
  }
}

/** The person said no to a question. It ends the work that asked, and is not shown as a failure. */
export class Cancelled extends Error {}
