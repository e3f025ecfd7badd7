// Gives the server each result as its request ends. The verdict always goes; bodies and long messages
// go while there is room for them.
'use strict';

const { createHash } = require('node:crypto');
const { attempt } = require('./patch.cjs');
const { tell } = require('./run.cjs');

/**
 * @typedef {import('./run.cjs').Run} Run
 * @typedef {import('./run.cjs').Exchange} Exchange
 */

const CHECK_LISTS = ['preRequestTestResults', 'postResponseTestResults', 'assertionResults', 'testResults'];
/** The characters of a message or a compared value that are kept in any case. */
const SHORT = 1000;
/** The bytes that a stream's message takes beside its text. */
const MESSAGE_OVERHEAD = 100;

/** The bytes given so far. Requests that passed cannot use up the room of those that need a look. */
const used = { passed: 0, other: 0, exact: 0 };

/**
 * @param {Run} run
 * @param {Exchange} exchange
 * @param {any} result As the CLI would put it into its report.
 * @param {{iterationIndex: number, totalIterations: number} | undefined} iterations
 */
function tellResult(run, exchange, result, iterations) {
  const { request, response } = result;
  const hasFailed = CHECK_LISTS.some((list) => result[list]?.some((/** @type {any} */ check) => check.status !== 'pass'));
  const kind = result.error || hasFailed || response?.status >= 400 ? 'other' : 'passed';
  /** Takes room for a text. A request that a script called is not shown. @param {string} text */
  const fits = (text, overhead = 0) => {
    const total = used[kind] + Buffer.byteLength(text) + overhead;
    if (exchange.caller || total > run.bodyBytes) return false;
    used[kind] = total;
    return true;
  };
  /** @param {unknown} text */
  const message = (text) => (typeof text === 'string' && text.length > SHORT && !fits(text) ? cut(text, SHORT) : text);

  /** @type {Record<string, unknown>} */
  const told = {
    test: { filename: exchange.path },
    error: message(result.error),
    skipped: result.skipped,
    skipReason: result.skipReason,
    nextRequestName: brief(result.nextRequestName),
    shouldStopRunnerExecution: result.shouldStopRunnerExecution,
  };
  for (const list of CHECK_LISTS) {
    told[list] = result[list]?.map((/** @type {any} */ check) => ({
      status: check.status,
      description: message(check.description),
      error: message(check.error),
      expected: brief(check.expected),
      actual: brief(check.actual),
      lhsExpr: check.lhsExpr,
      rhsExpr: check.rhsExpr,
      rhsOperand: brief(check.rhsOperand),
    }));
  }
  if (response) {
    const { status, statusText, responseTime, size } = response;
    const { keptAs, wasRedirected } = exchange;
    const body = bodyOf(response, exchange.bytes, fits);
    const base64 = exactBytes(run, exchange, response.data, body)?.toString('base64');
    const stream = exchange.transcript && streamOf(exchange.path, exchange.transcript, fits);
    const isWebSocket = exchange.stream?.isGrpc === false;
    const headers = plain(response.headers);
    told.response = { status, statusText, responseTime, size, headers, keptAs, wasRedirected, base64, stream, isWebSocket, ...body };
  }
  if (request) {
    const isFile = Buffer.isBuffer(request.data) || typeof request.data?.pipe === 'function';
    const text = isFile ? undefined : attempt(() => JSON.stringify(request.data));
    told.request = { method: request.method, url: request.url, headers: plain(request.headers), json: text && fits(text) ? text : undefined };
  }
  const hasSeveral = iterations && iterations.totalIterations > 1;
  tell('result', {
    id: exchange.id,
    caller: exchange.caller?.path,
    iteration: hasSeveral ? iterations.iterationIndex + 1 : undefined,
    result: told,
  });
}

/**
 * @param {any} response
 * @param {Buffer | undefined} bytes
 * @param {(text: string) => boolean} fits
 * @returns {{json?: string, sha256?: string, isLeftOut?: boolean}}
 */
function bodyOf({ data, headers }, bytes, fits) {
  if (data === undefined || data === null) return {};
  const isCalledText = /^text\/|json|[/+]xml\b|charset=(?!binary)/i.test(headers?.['content-type'] ?? '');
  if (bytes && typeof data === 'string' && !isCalledText && (data.includes('\uFFFD') || data.includes('\0'))) {
    return { sha256: createHash('sha256').update(bytes).digest('hex') };
  }
  // What is nested too deep to be written again goes as the text that arrived.
  const json = attempt(() => JSON.stringify(data)) ?? attempt(() => JSON.stringify(bytes?.toString()));
  return json && fits(json) ? { json } : { isLeftOut: true };
}

/**
 * @param {string} path
 * @param {import('./transcript.cjs').Transcript} transcript
 * @param {(text: string, overhead: number) => boolean} fits
 */
function streamOf(path, transcript, fits) {
  const { kind, received, stoppedAt, closeCode, closeReason } = transcript;
  const remark = transcript.remark();
  if (remark) tell('remark', `${path} ${remark}`);
  const messages = [];
  for (const { data, ...rest } of transcript.messages) {
    const message = { ...rest, json: JSON.stringify(data) };
    if (!fits(`${message.json}${rest.event ?? ''}${rest.id ?? ''}`, MESSAGE_OVERHEAD)) break;
    messages.push(message);
  }
  const leftOut = transcript.messages.length - messages.length;
  return { kind, messages, leftOut, received, stoppedAt, closeCode, closeReason: closeReason || undefined };
}

/**
 * The bytes that arrived, where the body that is told does not spell them: binary data, another encoding,
 * indented JSON, an integer that JavaScript rounds. They have room of their own.
 * @param {Run} run
 * @param {Exchange} exchange
 * @param {unknown} data
 * @param {{json?: string, sha256?: string}} body
 */
function exactBytes(run, { bytes, caller }, data, { json, sha256 }) {
  if (!bytes || caller || used.exact + bytes.length > run.bodyBytes) return undefined;
  if (!sha256 && (!json || bytes.equals(Buffer.from(typeof data === 'string' ? data : json)))) return undefined;
  used.exact += bytes.length;
  return bytes;
}

/**
 * What the CLI needs to go on with. It keeps every result until the end, and then writes them all.
 * @param {Exchange} exchange
 * @param {any} result
 */
function withoutDetails(exchange, result) {
  const { status, responseTime } = result.response ?? {};
  const small = { ...result, wasTold: true, request: { headers: {} }, response: { status, responseTime, headers: {} } };
  small.error = result.error || exchange.stop ? 'error' : null;
  for (const list of CHECK_LISTS) {
    small[list] = result[list]?.map((/** @type {any} */ check) => ({ status: check.status }));
  }
  return small;
}

/** @param {unknown} value @returns {unknown} The value, or the start of its text if that is long. */
function brief(value) {
  const text = typeof value === 'string' ? value : attempt(() => JSON.stringify(value));
  if (text === undefined) return undefined;
  return text.length > SHORT ? cut(text, SHORT) : value;
}

/** @param {unknown} headers @returns {unknown} Nothing, if a script made them something that JSON cannot hold. */
function plain(headers) {
  return attempt(() => JSON.parse(JSON.stringify(headers)));
}

/**
 * A cut may fall inside a secret. The ellipsis makes redaction look for the start of one before it.
 * @param {string} text
 * @param {number} length
 */
function cut(text, length) {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

module.exports = { cut, tellResult, withoutDetails };
