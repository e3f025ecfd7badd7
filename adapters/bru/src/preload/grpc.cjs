// One gRPC call through Bruno's own client.
'use strict';

const { createSecureContext } = require('node:tls');
const { checkMessages, parseMessages, readable, typesOf } = require('./grpc-messages.cjs');
const { findMethod } = require('./grpc-methods.cjs');
const { connectingTo } = require('./hosts.cjs');
const { tell } = require('./run.cjs');
const { Transcript, patience } = require('./transcript.cjs');

/**
 * @typedef {import('./streams.cjs').Answer} Answer
 * @typedef {import('./streams.cjs').Stream} Stream
 * @typedef {{name: string, value: string}[]} Metadata
 * @typedef {{code: number, details: string}} Status
 */

const STATUS_NAMES = `OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS PERMISSION_DENIED
  RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE DATA_LOSS UNAUTHENTICATED`.split(/\s+/);
const CANCELLED = 1;
const DEADLINE_EXCEEDED = 4;
/** How grpc-js words the statuses that it makes up when a connection breaks. */
const LOST = /^(Connection dropped|Received RST_STREAM|Write error|(read|write) E[A-Z]+)/;
/** HTTP/2 forbids or sets these, and grpc-js would retry such a call without end. */
const CONNECTION_HEADERS = /^(connection|content-length|host|http2-settings|keep-alive|proxy-connection|te|transfer-encoding|upgrade)$/i;
/** A server may give that status before our deadline, for one of its own. Timers are exact to about this. */
const TIMER_SLACK_MS = 10;
/** Each call has a client to itself, so any id will do. */
const ID = 'request';

/**
 * @param {NodeRequire} cli
 * @param {import('./run.cjs').Exchange} exchange
 * @param {Stream} stream
 * @param {{config: any, tls: any}} connection
 * @returns {Promise<Answer>}
 */
async function callGrpc(cli, exchange, stream, { config, tls }) {
  const { request, url = '' } = stream;
  const path = request.method.trim();
  request.method = path.startsWith('/') ? path : `/${path}`;
  const written = parseMessages(request.messages);
  const connection = {
    request: { uid: ID, url, method: request.method, headers: metadataOf(request.headers) },
    collection: { uid: 'collection' },
    proxyConfig: proxyOf(config.httpsAgent ?? config.httpAgent),
    ...(url.startsWith('grpcs:') ? certificatesOf(tls) : {}),
  };
  const waitMs = patience(request.settings?.timeout);

  return connectingTo(config.url, async () => {
    const call = new Call(cli, stream);
    // Reflection is tried in two versions, one after the other.
    const method = await findMethod(call.client, stream, { ...connection, channelOptions: channelOptions(waitMs / 2) });
    if (!method.requestStream && written.length > 1) {
      tell('remark', `${exchange.path} sent only the first of its ${written.length} messages, since its method takes one.`);
    }
    const messages = method.requestStream ? written : [written[0] ?? {}];
    const types = typesOf(cli, method);
    call.responseType = types.response;
    const contents = checkMessages(types.request, messages, { hasMapsAsLists: !request.protoPath });
    const hasDeadline = !method.responseStream || request.settings?.timeout > 0;
    const options = channelOptions(hasDeadline ? waitMs : undefined);
    await call.start(method, { ...connection, channelOptions: options }, messages, contents, waitMs);
    const answer = await call.answer(method, waitMs);
    exchange.transcript = call.transcript;
    return answer;
  });
}

/** One call, from its start to its status. */
class Call {
  /** @param {NodeRequire} cli @param {Stream} stream */
  constructor(cli, { hooks }) {
    const { GrpcClient } = cli('@usebruno/requests');
    this.client = new GrpcClient((/** @type {string} */ name, /** @type {any[]} */ ...rest) => this.hear(name, rest[2]));
    this.hooks = hooks;
    this.transcript = new Transcript('grpc');
    /** @type {Metadata} */
    this.metadata = [];
    /** @type {Metadata} */
    this.trailers = [];
    this.isConnected = false;
    /** @type {any} */
    this.responseType = undefined;
    /** @type {any} The call of grpc-js. */
    this.rpc = undefined;
    /** @type {Promise<[Status, unknown]> | undefined} */
    this.ended = undefined;
  }

  /**
   * Opens the call and sends all its messages.
   * @param {any} method
   * @param {any} connection
   * @param {unknown[]} messages As they are written.
   * @param {string[]} contents The same as the client needs them.
   * @param {number} waitMs
   */
  async start(method, connection, messages, contents, waitMs) {
    const { client, hooks, transcript } = this;
    const send = async (/** @type {unknown} */ data, /** @type {() => unknown} */ transmit) => {
      await hooks.beforeMessageSend(data);
      transcript.addSent(data);
      await transmit();
    };
    const request = { ...connection.request, body: { grpc: contents.map((content) => ({ content })) } };
    const open = async () => {
      await client.startConnection({ ...connection, request });
      this.follow(method, waitMs);
    };
    if (!method.requestStream) return send(messages[0], open);

    await open();
    try {
      for (const [index, data] of messages.entries()) {
        if (client.isConnectionActive(ID)) await send(data, () => client.sendMessage(ID, 'collection', contents[index]));
      }
    } catch (error) {
      transcript.end();
      client.cancel(ID);
      throw error;
    }
    client.end(ID);
  }

  /** @param {any} method @param {number} waitMs */
  follow(method, waitMs) {
    const { rpc, client: channel } = this.client.activeConnections.get(ID);
    const event = (/** @type {string} */ name) => new Promise((resolve) => rpc.once(name, resolve));
    this.rpc = rpc;
    // The status of a stream overtakes the messages that wait for a script.
    this.ended = /** @type {Promise<any>} */ (Promise.all([event('status'), method.responseStream && event('end')]));
    // To have listened to a server that never spoke would prove nothing.
    channel.waitForReady(Date.now() + waitMs, (/** @type {unknown} */ error) => {
      if (error) this.client.cancel(ID);
      else this.connected(method);
    });
    rpc.prependOnceListener('metadata', () => this.connected(method));
  }

  /** @param {any} method */
  connected(method) {
    if (this.isConnected) return;
    this.isConnected = true;
    if (method.responseStream) this.transcript.listen(() => this.client.cancel(ID));
  }

  /** @param {string} name @param {any} content */
  hear(name, content) {
    if (name === 'grpc:metadata') this.metadata = content.metadata;
    if (name === 'grpc:status') this.trailers = content.status.metadata;
    if (name !== 'grpc:response' || !content.res || this.transcript.stoppedAt) return;
    const data = readable(this.responseType, content.res);
    if (!this.transcript.addReceived({ data }, Buffer.byteLength(JSON.stringify(data)))) return;
    const scripted = this.hooks.afterMessageReceive(data, this.metadata);
    if (scripted) {
      this.rpc.pause?.();
      scripted.then(() => this.rpc.resume?.());
    }
  }

  /** @param {any} method @param {number} waitMs @returns {Promise<Answer>} */
  async answer(method, waitMs) {
    const { transcript } = this;
    const [{ code: given, details }] = await /** @type {Promise<[Status, unknown]>} */ (this.ended);
    transcript.end();
    if (!this.isConnected) {
      const isSilent = given === CANCELLED || given === DEADLINE_EXCEEDED;
      if (isSilent) throw new Error(`The server did not complete a gRPC connection within ${waitMs} ms.`);
      throw new Error(`The gRPC call did not connect: ${details}`);
    }
    const duration = Math.round(performance.now() - transcript.startedAt);
    // The client calls it cancelled if we stop listening, which a check must not take for a failure.
    const code = given === CANCELLED && transcript.stoppedAt ? 0 : given;
    if (code !== 0 && LOST.test(details)) transcript.fault = `The connection was lost before the call had ended: ${details}.`;
    if (code === DEADLINE_EXCEEDED && duration >= waitMs - TIMER_SLACK_MS) {
      transcript.fault = `The call did not end within its deadline of ${waitMs} ms.`;
    }
    if (code !== 0) transcript.closeReason = details;
    const [statusText, { metadata, trailers }] = [STATUS_NAMES[code] ?? 'UNKNOWN', this];
    this.hooks.ended({ statusCode: code, statusText, metadata, trailers, duration });
    const received = transcript.data(false);
    const body = method.responseStream ? received : received[0];
    const headers = Object.fromEntries([...metadata, ...trailers].map(({ name, value }) => [name, value]));
    return { status: code, statusText, headers, data: Buffer.from(JSON.stringify(body) ?? '') };
  }
}

/** A name that ends in `-bin` has bytes, which are written in Base64. @param {Record<string, unknown>} headers */
function metadataOf(headers) {
  /** @type {Record<string, string | Buffer>} */
  const metadata = {};
  for (const [name, value] of Object.entries(headers)) {
    if (value === null || value === undefined || CONNECTION_HEADERS.test(name)) continue;
    metadata[name] = /-bin$/i.test(name) ? Buffer.from(String(value), 'base64') : String(value);
  }
  return metadata;
}

/**
 * The client goes on without TLS if it cannot use what it is given, so that is tried here first.
 * @param {any} tls
 */
function certificatesOf({ ca, cert, key, pfx, passphrase, rejectUnauthorized }) {
  try {
    if (Boolean(cert) !== Boolean(key)) throw new Error('a certificate needs its key');
    createSecureContext({ ca, cert, key, pfx, passphrase });
  } catch (/** @type {any} */ error) {
    throw new Error(`It was not sent, because its client certificate cannot be used: ${error.message}.`);
  }
  return { rootCertificate: ca, certificateChain: cert, privateKey: key, pfx, passphrase, verifyOptions: { rejectUnauthorized } };
}

/** @param {any} agent The one that the CLI chose for the request. */
function proxyOf({ proxy }) {
  if (proxy && proxy.protocol !== 'http:') {
    throw new Error('It was not sent, because gRPC goes only through an HTTP proxy. Use one, or noProxy.');
  }
  return { proxyUrl: proxy?.href };
}

/** The client has no deadline of its own, but a channel can have one for all its calls. @param {number | undefined} deadlineMs */
function channelOptions(deadlineMs) {
  const timeout = deadlineMs && { seconds: Math.floor(deadlineMs / 1000), nanos: Math.ceil(deadlineMs % 1000) * 1e6 };
  return {
    'grpc.service_config': JSON.stringify({ loadBalancingConfig: [], methodConfig: [{ name: [{}], timeout }] }),
    'grpc.service_config_disable_resolution': 1,
  };
}

module.exports = { callGrpc };
