// Has the CLI send WebSocket and gRPC requests. Each is dressed as an HTTP request, so that the CLI does the
// inheriting, scripts, variables, login, certificates, proxy and checks. Only its transport is replaced.
'use strict';

const { callGrpc } = require('./grpc.cjs');
const { Hooks } = require('./grpc-hooks.cjs');
const { hook } = require('./patch.cjs');
const { exchanges, tell } = require('./run.cjs');
const { exchangeMessages } = require('./websocket.cjs');

/**
 * @typedef {import('./run.cjs').Exchange} Exchange
 *
 * @typedef {object} Stream
 * @property {boolean} isGrpc
 * @property {any} request As the CLI holds it. Its `messages` are texts.
 * @property {string[]} importPaths Where a `.proto` file's imports are looked for.
 * @property {Hooks} hooks
 * @property {string} [url] With its variables filled in, and with its own scheme.
 *
 * @typedef {{status: number, statusText: string, headers: object, data: Buffer}} Answer
 */

/** The logins that need HTTP's own exchange, by the members in which the CLI keeps them. */
const HTTP_LOGINS = ['awsv4config', 'digestConfig', 'edgeGridConfig', 'ntlmConfig', 'oauth1config'];

function fillStreams() {
  hook('interpolateVars', (original, given) => {
    const [request, ...variables] = given;
    const [result, stream] = [original(...given), exchanges.getStore()?.stream];
    if (stream?.request !== request || !stream) return result;
    /** @param {string} data */
    const fill = (data) => {
      // In JSON, the CLI escapes the values that it makes up.
      const headers = { 'content-type': /^\s*(\[|\{(?!\{))/.test(data) ? 'application/json' : 'text/plain' };
      return original({ ...request, url: '', headers, oauth2: undefined, data }, ...variables).data;
    };
    // A script may have given it a body.
    const body = typeof request.data === 'object' ? JSON.stringify(request.data) : request.data;
    request.messages = (body === undefined ? request.messages : [String(body)]).map(fill);
    request.protoPath = fill(request.protoPath);
    request.data = undefined;
    stream.url = withScheme(request.url.trim(), stream.isGrpc);
    request.url = stream.url.replace(/^(ws|grpc)/, 'http');
    return result;
  });
}

/**
 * @param {NodeRequire} cli
 * @param {Exchange} exchange
 * @param {(...given: any[]) => Promise<any>} prepare The CLI's own, which merges all that is inherited into `item`.
 * @param {any[]} given
 */
async function prepareStream(cli, exchange, prepare, [item, collection]) {
  const { request: saved } = item;
  const own = { script: saved.script?.res ?? '', tests: saved.tests, variables: saved.vars?.res ?? [] };
  Object.assign(saved, { script: { ...saved.script, res: '' }, tests: '', vars: { ...saved.vars, res: [] } });
  const request = await prepare(item, collection);
  if (saved.script.res || saved.tests || saved.vars.res.length > 0) {
    tell('remark', 'WebSocket and gRPC requests did not run the post-response scripts, variables and tests of their '
      + 'folders and collection, which are written for HTTP responses. Their own did run.');
  }
  [saved.script.res, request.tests, saved.vars.res] = [own.script, own.tests || undefined, own.variables];
  saved.script.resMetadata = request.testsMetadata = undefined;

  const isGrpc = item.type === 'grpc-request';
  const messages = (isGrpc ? saved.body.grpc : saved.body.ws) ?? [];
  request.messages = messages.map((/** @type {any} */ { content }) => String(content ?? ''));
  Object.assign(request, { method: isGrpc ? saved.method ?? '' : 'GET', pathParams: [], protoPath: saved.protoPath });
  Object.assign(request, { methodType: saved.methodType, authMode: saved.auth?.mode });
  HTTP_LOGINS.forEach((member) => delete request[member]);

  /** @type {{path: string, enabled?: boolean}[]} */
  const imports = collection.brunoConfig?.protobuf?.importPaths ?? [];
  const importPaths = imports.filter(({ enabled }) => enabled !== false).map(({ path }) => path);
  exchange.stream = { isGrpc, request, importPaths, hooks: new Hooks(cli, request) };
  return request;
}

/**
 * An address without a scheme gets TLS unless it is this machine's. Bruno's clients would also take
 * `localhost.example.com` for that.
 * @param {string} url
 * @param {boolean} isGrpc
 */
function withScheme(url, isGrpc) {
  const plain = isGrpc ? 'grpc' : 'ws';
  const [, scheme, rest] = /^(?:([a-z][a-z\d+.-]*):\/\/)?(.*)$/is.exec(url) ?? [];
  const known = [plain, `${plain}s`, 'http', 'https'];
  if ((scheme && !known.includes(scheme.toLowerCase())) || /^unix(-abstract)?:|^[\\/]/i.test(rest) || !URL.canParse(`http://${rest}`)) {
    throw new Error(`It was not sent, because "${url}" is no address of the form ${plain}://host:port or ${plain}s://host:port.`);
  }
  const { hostname } = new URL(`http://${rest}`);
  const isPlain = scheme ? /^(ws|grpc|http)$/i.test(scheme) : /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  // gRPC has the port 443 without TLS too, where the CLI would take 80.
  const lacksPort = isGrpc && !new URL(`grpc://${rest}`).port;
  const port = scheme?.toLowerCase() === 'http' ? 80 : 443;
  const endOfHost = /(?=[/?#]|$)/;
  return `${plain}${isPlain ? '' : 's'}://${lacksPort ? rest.replace(endOfHost, `:${port}`) : rest}`;
}

/**
 * What axios calls in place of its HTTP adapter.
 * @param {NodeRequire} cli
 * @param {Exchange} exchange
 * @param {Stream} stream
 * @param {any} tls The CLI's options for this request's TLS.
 */
function streamAdapter(cli, exchange, stream, tls) {
  return async (/** @type {any} */ config) => {
    if (!stream.url) throw new Error('It was not sent, because this version of bru cannot be made to send it.');
    const send = stream.isGrpc ? callGrpc : exchangeMessages;
    const answer = await send(cli, exchange, stream, { config, tls }).catch((error) => {
      throw explained(error, stream);
    });
    const response = { ...answer, config };
    if (answer.status >= 300 && answer.status < 400) {
      // The CLI follows a redirect as the request's settings say.
      throw Object.assign(new Error(`The server answered ${answer.status}.`), { config, response });
    }
    return response;
  };
}

/**
 * The error on one line, with the likely mistake where the network's words hide it.
 * @param {any} error
 * @param {Stream} stream
 */
function explained(error, { isGrpc, url = '' }) {
  const said = String(error.message || error.errors?.[0]?.message || error.code);
  const message = said.replace(/\s+/g, ' ').replace(/Resolution note: $/, '').trim();
  const [plain, protocol] = isGrpc ? ['grpc', 'gRPC'] : ['ws', 'WebSocket'];
  if (/wrong version number|packet length too long/.test(message)) {
    return new Error(`The server does not speak TLS on that port. If it is meant not to, write ${plain}://.`);
  }
  if (/Parse Error|socket hang up|ECONNRESET|Protocol error|Failed to connect|Connection dropped/.test(message)) {
    const orTls = url.startsWith(`${plain}:`) ? `, and whether it needs ${plain}s://` : '';
    return new Error(`${message.replace(/\.$/, '')}. Check that the port is that of a ${protocol} server${orTls}.`);
  }
  return new Error(message);
}

/**
 * The request of a result as it was really sent.
 * @param {Exchange} exchange
 * @param {Stream} stream
 * @param {any} sent
 */
function sentStream({ transcript }, { isGrpc, request, url }, sent) {
  if (!sent?.url) return sent;
  const data = transcript?.data(true);
  if (isGrpc) return { ...sent, data, method: 'GRPC', url: (url ?? sent.url).replace(/\/$/, '') + request.method };
  return { ...sent, data, method: 'WS', url: sent.url.replace(/^http/, 'ws') };
}

module.exports = { fillStreams, prepareStream, sentStream, streamAdapter };
