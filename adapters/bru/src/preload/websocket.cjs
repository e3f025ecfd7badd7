// One WebSocket connection through Bruno's own client.
'use strict';

const { createRequire } = require('node:module');
const { MOST_BYTES, Transcript, dataOf, describeBinary, patience } = require('./transcript.cjs');

/** @typedef {import('./streams.cjs').Answer} Answer */

/** How long a server gets to answer our closing, or to send the body with which it refuses. */
const LAST_WORD_MS = 1000;
/** The close code for a connection that ended without one. */
const DROPPED = 1006;

/**
 * Sends the saved messages, and listens until the server closes or a limit is reached.
 * @param {NodeRequire} cli
 * @param {import('./run.cjs').Exchange} exchange
 * @param {import('./streams.cjs').Stream} stream
 * @param {{config: any, tls: any}} connection
 * @returns {Promise<Answer>}
 */
async function exchangeMessages(cli, exchange, { request, url: saved }, { config, tls }) {
  const url = config.url.replace(/^http/i, 'ws');
  if (saved?.startsWith('wss:') && !/^wss:/i.test(url)) {
    throw new Error('The server redirected it to an address without TLS, which was not followed.');
  }
  const transcript = new Transcript('webSocket');
  const messages = request.messages.filter((/** @type {string} */ text) => text !== '');
  const waitMs = patience(request.settings?.timeout);
  const { client, socket } = await connect(cli, { url, config, tls, messages, keepAliveMs: request.settings?.keepAliveInterval });

  return new Promise((resolve, reject) => {
    /** @type {object | undefined} Those of the handshake, once the connection is open. */
    let headers;
    let timer = setTimeout(() => {
      reject(new Error(`The server did not complete the WebSocket handshake within ${waitMs} ms.`));
      socket.terminate();
    }, waitMs);

    socket.once('unexpected-response', (/** @type {unknown} */ _, /** @type {any} */ response) => {
      clearTimeout(timer);
      readRefusal(response).then(resolve).then(() => socket.terminate());
    });
    socket.once('upgrade', (/** @type {any} */ response) => socket.once('open', () => {
      clearTimeout(timer);
      [headers, exchange.transcript] = [response.headers, transcript];
      messages.forEach((/** @type {string} */ text) => transcript.addSent(dataOf(text)));
      transcript.listen(() => {
        socket.close(1000);
        timer = setTimeout(() => socket.terminate(), LAST_WORD_MS);
      });
    }));
    // The client's own listener rounds numbers, garbles bytes and makes a hex dump of each message.
    socket.removeAllListeners('message');
    socket.on('message', (/** @type {Buffer} */ bytes, /** @type {boolean} */ isBinary) => {
      if (transcript.stoppedAt) return;
      transcript.addReceived(isBinary ? describeBinary(bytes) : { data: dataOf(bytes.toString()) }, bytes.length);
    });
    socket.on('error', (/** @type {any} */ error) => {
      if (!headers) return reject(error);
      if (error.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') return transcript.stop('size');
      if (!transcript.stoppedAt) transcript.fault = `The connection failed: ${error.message}.`;
      socket.terminate();
    });
    socket.once('close', (/** @type {number} */ code, /** @type {Buffer} */ reason) => {
      clearTimeout(timer);
      transcript.end();
      client.clearAllConnections();
      if (headers) resolve(conclude(transcript, headers, code, reason.toString()));
    });
  });
}

/**
 * @param {NodeRequire} cli
 * @param {{url: string, config: any, tls: any, messages: string[], keepAliveMs: unknown}} plan
 */
async function connect(cli, { url, config, tls, messages, keepAliveMs }) {
  const { WsClient } = cli('@usebruno/requests');
  const ws = createRequire(cli.resolve('@usebruno/requests'))('ws');
  const Plain = ws.WebSocket;
  // The client reads this global, which Node 20 lacks.
  Object.assign(globalThis, { WebSocket: Reflect.get(globalThis, 'WebSocket') ?? Plain });
  const client = new WsClient(() => {});
  messages.forEach((text) => client.queueMessage('request', 'collection', text));

  // The client knows two spellings of the header for subprotocols.
  const spelled = (/** @type {string} */ name) => (/^sec-websocket-/i.test(name) ? name.toLowerCase() : name);
  const headers = Object.fromEntries(Object.entries(config.headers.toJSON(true)).map(([name, value]) => [spelled(name), value]));
  // The client has no options for these. It makes its socket before it first waits.
  const own = { agent: config.httpsAgent ?? config.httpAgent, followRedirects: false, handshakeTimeout: 0, maxPayload: MOST_BYTES };
  ws.WebSocket = class extends Plain {
    constructor(/** @type {string} */ address, /** @type {string[]} */ protocols, /** @type {object} */ options) {
      super(address, protocols, { ...options, ...own });
    }
  };
  const started = client.startConnection({
    request: { uid: 'request', url, headers },
    collection: { uid: 'collection' },
    options: {
      keepAlive: Number(keepAliveMs) > 0,
      keepAliveInterval: Number(keepAliveMs),
      sslOptions: { rejectUnauthorized: true, ...tls },
    },
  });
  ws.WebSocket = Plain;
  return { client, socket: await started };
}

/**
 * The HTTP response with which a server answers in place of the handshake.
 * @param {import('node:http').IncomingMessage} response
 * @returns {Promise<Answer>}
 */
async function readRefusal(response) {
  /** @type {Buffer[]} */
  const chunks = [];
  let size = 0;
  const timer = setTimeout(() => response.destroy(), LAST_WORD_MS);
  response.on('data', (/** @type {Buffer} */ chunk) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_BYTES) response.destroy();
  });
  await new Promise((resolve) => response.on('error', () => {}).once('close', resolve));
  clearTimeout(timer);
  const { statusCode = 0, statusMessage = '', headers } = response;
  if (headers.location) headers.location = headers.location.replace(/^ws(s?):/i, 'http$1:');
  // A part of a body may end in a part of a secret.
  return { status: statusCode, statusText: statusMessage, headers, data: Buffer.concat(response.complete ? chunks : []) };
}

/** @param {Transcript} transcript @param {object} headers @param {number} code @param {string} reason @returns {Answer} */
function conclude(transcript, headers, code, reason) {
  if (code !== DROPPED || !transcript.stoppedAt) [transcript.closeCode, transcript.closeReason] = [code, reason];
  if (code === DROPPED && !transcript.stoppedAt) transcript.fault ??= 'The connection was lost without a closing handshake.';
  const statusText = transcript.closeCode ? `Closed with ${code}` : 'Closed';
  return { status: 101, statusText, headers, data: Buffer.from(JSON.stringify(transcript.data(false))) };
}

module.exports = { exchangeMessages };
