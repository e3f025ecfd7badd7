// An OpenID provider on loopback, whose user agrees to everything. `/me` needs its access token, `/grants` lists
// the grant types and tokens that it has served since the last look, and `/lifetime?SECONDS` sets that of new
// tokens. It prints its port, and ends with its standard input.

import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

console.info = console.warn = () => {};
const server = createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const { port } = server.address();

const grants = [];
let lifetime = 3600;
// A native client may come back to any port of loopback.
const client = {
  application_type: 'native',
  grant_types: ['authorization_code', 'refresh_token'],
  redirect_uris: ['http://127.0.0.1/callback', 'http://localhost/done'],
};
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [
    { ...client, client_id: 'public', token_endpoint_auth_method: 'none' },
    { ...client, client_id: 'private', client_secret: 'known-to-the-client', token_endpoint_auth_method: 'client_secret_basic' },
  ],
  clockTolerance: 0,
  features: { devInteractions: { enabled: false } },
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  issueRefreshToken: () => true,
  pkce: { required: () => true },
  // Using one twice revokes the login.
  rotateRefreshToken: true,
  ttl: { AccessToken: () => lifetime },
});
provider.on('grant.success', ({ oidc, body }) => grants.push({ type: oidc.params.grant_type, ...body }));

async function agree(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: 'reader', clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  await provider.interactionFinished(request, response, { login: { accountId: 'reader' }, consent: { grantId: await grant.save() } });
}

const serve = provider.callback();
server.on('request', async (request, response) => {
  const [path, query] = request.url.split('?');
  if (path.startsWith('/interaction/')) return agree(request, response);
  if (path === '/grants') return response.end(JSON.stringify(grants.splice(0)));
  if (path !== '/lifetime') return serve(request, response);
  lifetime = Number(query);
  response.end('null');
});
console.log(port);
process.stdin.resume().on('end', () => process.exit());
