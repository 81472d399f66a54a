// `oidc-provider` on loopback, at the port that it is given, with one person who is always there.
//
// The person agrees to everything, unless their browser sends `Answer: no`. For the tests,
// GET /exchanges lists each request for a token with its answer, and PUT /settings?NAME=NUMBER
// changes one of `settings`.

import { setTimeout as sleep } from 'node:timers/promises';
import Provider, { errors } from 'oidc-provider';

const port = Number(process.argv[2]);
const settings = { lifetime_s: 3600, delay_ms: 0 };
const exchanges = [];
const scopes = ['notes:read', 'notes:write'];
const native = {
  application_type: 'native',
  redirect_uris: ['http://127.0.0.1/callback'],
  grant_types: ['authorization_code', 'refresh_token'],
};

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [
    { ...native, client_id: 'public', token_endpoint_auth_method: 'none' },
    { ...native, client_id: 'confidential', client_secret: 'made-up client+secret' },
    {
      client_id: 'service',
      client_secret: 'made-up client+secret',
      grant_types: ['client_credentials'],
      response_types: [],
    },
  ],
  scopes: ['openid', 'offline_access', ...scopes],
  features: {
    devInteractions: { enabled: false },
    clientCredentials: { enabled: true },
    registration: { enabled: true },
    introspection: { enabled: true, allowedPolicy: () => true },
    revocation: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo(_, resource) {
        if (!resource.endsWith('/mcp')) throw new errors.InvalidTarget();
        return { scope: scopes.join(' '), audience: resource };
      },
    },
  },
  rotateRefreshToken: true,
  clockTolerance: 0,
  ttl: { AccessToken: () => settings.lifetime_s, ClientCredentials: () => settings.lifetime_s },
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
});

async function answer({ req, res, headers }) {
  if (headers.answer === 'no') return { error: 'access_denied', error_description: 'The person said no.' };
  const { params } = await provider.interactionDetails(req, res);
  const grant = new provider.Grant({ accountId: 'person', clientId: params.client_id });
  grant.addOIDCScope(params.scope ?? '');
  if (params.resource) grant.addResourceScope(params.resource, params.scope ?? '');
  return { login: { accountId: 'person' }, consent: { grantId: await grant.save() } };
}

provider.use(async (ctx, next) => {
  if (ctx.path.startsWith('/interaction/')) {
    ctx.redirect(await provider.interactionResult(ctx.req, ctx.res, await answer(ctx)));
  } else if (ctx.path === '/exchanges') {
    ctx.body = exchanges;
  } else if (ctx.path === '/settings') {
    for (const [name, value] of Object.entries(ctx.query)) settings[name] = Number(value);
    ctx.body = settings;
  } else {
    await next();
    if (ctx.path !== '/token') return;
    exchanges.push({ request: ctx.oidc?.body, answer: ctx.body });
    await sleep(settings.delay_ms);
  }
});

provider.listen(port, '127.0.0.1');
