// The options of an OAuth sign-in, as a person types them.

import type { SignInOptions } from '../backend/types';
import { assignments, names } from '../text/lists';

export const blankOptions = () => ({
  issuer: '',
  authorizeUrl: '',
  tokenUrl: '',
  scopes: '',
  clientId: '',
  clientSecret: '',
  privateKey: '',
  port: null as number | null,
  parameters: '',
  clientCredentials: false,
});

export type TypedOptions = ReturnType<typeof blankOptions>;

/** What is blank is left out, so that the core takes it from the server or from the last sign-in. */
export function readOptions(typed: TypedOptions): SignInOptions {
  const text = (value: string) => value.trim() || undefined;
  const scopes = names(typed.scopes).flatMap((part) => part.split(/\s+/));
  return {
    issuer: text(typed.issuer),
    authorize_url: text(typed.authorizeUrl),
    token_url: text(typed.tokenUrl),
    scopes: scopes.length ? scopes : undefined,
    client_id: text(typed.clientId),
    client_secret: text(typed.clientSecret),
    private_key: text(typed.privateKey),
    port: typed.port ?? undefined,
    parameters: text(typed.parameters) ? assignments(typed.parameters) : undefined,
    client_credentials: typed.clientCredentials || undefined,
  };
}
