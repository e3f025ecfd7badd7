// Follows each request of the collection from its start to its result, and keeps it from being sent
// without its login or its body.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { loadScriptEngine } = require('./loading.cjs');
const { notePostponed, noteResponse } = require('./notes.cjs');
const { attempt, hook } = require('./patch.cjs');
const { cut, tellResult, withoutDetails } = require('./results.cjs');
const { currentRun, exchanges, passGate, requireGuard, tell } = require('./run.cjs');
const { serverEventsOf } = require('./server-events.cjs');
const { prepareStream, sentStream, streamAdapter } = require('./streams.cjs');

/**
 * @typedef {import('./run.cjs').Run} Run
 * @typedef {import('./run.cjs').Exchange} Exchange
 * @typedef {(...given: any[]) => any} Original
 */

let count = 0;
/** @type {Exchange | undefined} The request whose script is inside `bru.runRequest` just now. */
let calling;

/** @param {NodeRequire} cli */
function followRequests(cli) {
  requireGuard(hook('runSingleRequest', (original, given) => runRequest(cli, original, given)));
  requireGuard(hook('prepareRequest', (original, given) => prepareRequest(cli, original, given)));
  requireGuard(hook('getOAuth2Token', (original, given) => fetchToken(cli, original, given)));
  // The CLI makes a client for each request, after its scripts, its variables and its login.
  requireGuard(hook('makeAxiosInstance', (original, given) => {
    notePostponed();
    const [run, exchange] = [currentRun(), exchanges.getStore()];
    const refusal = run && exchange && whyNotSend(run, exchange);
    if (refusal) throw new Error(refusal);
    const client = original(...given);
    if (exchange?.stream) client.defaults.adapter = streamAdapter(cli, exchange, exchange.stream, given[0].httpsAgentRequestFields);
    return client;
  }));

  // These only improve a result.
  hook('parseDataFromResponse', (original, given) => {
    const [parsed, exchange] = [original(...given), exchanges.getStore()];
    if (exchange) {
      exchange.bytes = parsed?.dataBuffer;
      exchange.transcript ??= serverEventsOf(given[0].request);
      attempt(() => keepBody(exchange, given[0], () => original(given[0], true).data));
    }
    noteResponse(parsed?.data, parsed?.dataBuffer);
    return parsed;
  });
  hook('runPostResponseVars', setVariables, { isInLibrary: true });
  // The CLI would mask a `.env` value such as `1` inside file names too. The server redacts.
  hook('sanitizeRunnerResults', (original, [iterations]) => original(iterations, { secretValues: [] }));
}

/** @param {NodeRequire} cli @param {Original} original @param {any[]} given */
async function runRequest(cli, original, given) {
  const [run, caller] = [currentRun(), calling];
  if (!run) return original(...given);
  passGate();
  /** @type {Exchange} */
  const exchange = { id: ++count, path: path.relative(run.copy, given[0].pathname).replaceAll(path.sep, '/'), caller };
  await loadScriptEngine(cli);

  // The one function among the arguments is what `bru.runRequest` calls.
  const passed = given.map((argument) => (typeof argument === 'function' ? calledBy(exchange, argument) : argument));
  const result = await exchanges.run(exchange, original, ...passed);
  notePostponed();
  if (exchange.stream) result.request = sentStream(exchange, exchange.stream, result.request);
  result.error ??= exchange.transcript?.fault ?? null;
  tellResult(run, exchange, result, given.find((argument) => argument?.runnerIterationDetails)?.runnerIterationDetails);
  return caller ? result : withoutDetails(exchange, result);
}

/**
 * Keeps a response for validation, before a script can change it.
 * @param {Exchange} exchange
 * @param {any} response
 * @param {() => string} decode
 */
function keepBody(exchange, response, decode) {
  const kept = currentRun()?.keptBodies;
  if (!kept || exchange.caller || !exchange.bytes || exchange.bytes.length > kept.bytes) return;
  fs.writeFileSync(kept.prefix + exchange.id, decode(), { mode: 0o600 });
  exchange.keptAs = exchange.id;
  // A login may add to the query.
  const [asked, answered] = [exchange.request.url, response.config.url].map((url) => String(url).split('?')[0]);
  exchange.wasRedirected = asked !== answered;
}

/** @param {Exchange} exchange @param {(...given: any[]) => Promise<unknown>} runByPath */
function calledBy(exchange, runByPath) {
  return async (/** @type {any[]} */ ...given) => {
    calling = exchange;
    const response = runByPath(...given);
    calling = undefined;
    try {
      return await response;
    } catch (error) {
      // The script gets this as a value, and goes on.
      const wanted = cut(String(given[0]), 300);
      tell('remark', `${exchange.path} called "${wanted}" with bru.runRequest, and there is no such request to send.`);
      throw error;
    }
  };
}

/** @param {NodeRequire} cli @param {Original} original @param {any[]} given */
async function prepareRequest(cli, original, given) {
  const exchange = exchanges.getStore();
  if (!exchange) return original(...given);
  exchange.isPreparing = true;
  try {
    const isStream = ['ws-request', 'grpc-request'].includes(given[0].type);
    const request = await (isStream ? prepareStream(cli, exchange, original, given) : original(...given));
    const { auth, body } = given[0].request;
    // The CLI passes over a grant that it cannot perform. With these settings it asks for the token, and places it.
    if (storedToken(exchange)) request.oauth2 = placementOf(auth.oauth2);
    exchange.request = request;
    exchange.wantsToken = Boolean(request.oauth2);
    if (auth?.oauth2?.tokenPlacement === 'url') exchange.tokenKey = auth.oauth2.tokenQueryKey || 'access_token';
    exchange.wantsFile = body?.mode === 'file' && body.file?.some((/** @type {any} */ file) => file.selected && file.filePath);
    return request;
  } finally {
    exchange.isPreparing = false;
  }
}

/** @param {Exchange} exchange @returns {string | undefined} */
function storedToken({ path }) {
  const tokens = currentRun()?.tokens ?? {};
  return Object.hasOwn(tokens, path) ? tokens[path] : undefined;
}

/** @param {any} settings Those of an OAuth 2 login. */
function placementOf({ credentialsId, tokenPlacement, tokenHeaderPrefix, tokenQueryKey, tokenSource }) {
  return {
    grantType: 'client_credentials',
    accessTokenUrl: 'http://stored-login.invalid',
    credentialsId,
    tokenSource: tokenSource || 'access_token',
    tokenPlacement: tokenPlacement || 'header',
    tokenHeaderPrefix: tokenHeaderPrefix ?? (tokenPlacement ? '' : 'Bearer'),
    tokenQueryKey: tokenQueryKey || 'access_token',
  };
}

/**
 * The CLI only logs a failure, and sends the request without a token.
 * @param {NodeRequire} cli
 * @param {Original} original
 * @param {any[]} given
 */
async function fetchToken(cli, original, given) {
  const exchange = exchanges.getStore();
  if (!exchange) return original(...given);
  const stored = storedToken(exchange);
  if (stored) {
    // This makes it the variable `$oauth2.<credentialsId>.access_token`.
    const { accessTokenUrl: url, credentialsId, tokenSource } = given[0];
    attempt(() => cli('../src/store/tokenStore').saveCredential({ url, credentialsId, credentials: { [tokenSource]: stored } }));
  }
  try {
    const token = stored ?? await original(...given);
    if (token) exchange.wantsToken = false;
    return token;
  } catch (/** @type {any} */ error) {
    const { response, message, code } = error ?? {};
    const cause = response
      ? `the token endpoint answered ${response.status}: ${cut(textOf(response.data), 1500)}`
      : cut(String(message || code), 1500);
    exchange.refusal = `It was not sent, because its OAuth 2 login failed: ${cause}`;
    throw error;
  }
}

/**
 * The CLI says nothing when the expression of a post-response variable throws. In the safe sandbox the
 * error even becomes the value.
 * @param {Original} original
 * @param {any[]} given
 */
function setVariables(original, given) {
  const [rows, , , , variables] = given;
  const result = original(...given);
  const failures = result?.error ? [String(result.error)] : [];
  for (const { name, enabled } of Array.isArray(rows) ? rows : []) {
    const value = variables?.[name];
    if (enabled && typeof value?.stack === 'string' && /Error$/.test(value.name) && Object.keys(value).length <= 3) {
      failures.push(`${name}: ${value.message}. That error is now its value.`);
    }
  }
  for (const failure of failures) {
    tell('remark', `A post-response variable of ${exchanges.getStore()?.path} threw: ${cut(failure, 500)}`);
  }
  return result;
}

/** @param {unknown} data @returns {string} */
function textOf(data) {
  return typeof data === 'string' || Buffer.isBuffer(data) ? data.toString() : JSON.stringify(data ?? '');
}

/** @param {Run} run @param {Exchange} exchange @returns {string | undefined} */
function whyNotSend({ withoutLogin, methods }, exchange) {
  const { request, path } = exchange;
  if (exchange.stop || exchange.refusal || !request) return exchange.stop ?? exchange.refusal;

  const hasLogin = hasOwnLogin(exchange);
  if (!hasLogin && Object.hasOwn(withoutLogin, path)) return `It was not sent. ${withoutLogin[path]}`;
  if (!hasLogin && exchange.wantsToken) {
    return 'It was not sent, because bru got no OAuth 2 token for it. It needs a token URL, and autoFetchToken on.';
  }
  if (exchange.wantsFile && request.data === undefined) {
    return 'It was not sent, because the file that is its body cannot be read.';
  }
  const method = String(request.method).toUpperCase();
  if (methods && !exchange.caller && !methods.exempt.includes(path) && !methods.allowed.includes(method)) {
    return `It was not sent, because a script changed its method to ${method}, which methods does not list.`;
  }
  return undefined;
}

/** Whether a script or a row supplies the login that the CLI did not. @param {Exchange} exchange */
function hasOwnLogin({ request, tokenKey }) {
  if (tokenKey && new URLSearchParams(String(request.url).split('?')[1]).get(tokenKey)) return true;
  return Object.entries(request.headers).some(([name, value]) => value && /^authorization$/i.test(name));
}

module.exports = { followRequests };
