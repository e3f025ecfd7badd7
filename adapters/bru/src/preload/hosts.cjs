// The host rules. They are enforced in Node's own HTTP client and below it in its sockets, so it does
// not matter whether a request, a redirect, a script or a login wants the connection.
'use strict';

const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const { urlToHttpOptions } = require('node:url');
const { around, attempt, before } = require('./patch.cjs');
const { currentRun, exchanges, passGate, tell } = require('./run.cjs');

/**
 * @typedef {import('./run.cjs').Run} Run
 * @typedef {{name: string, port: number}} Place
 */

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];
/** Many servers take the method from one of these. */
const METHOD_HEADERS = ['x-http-method-override', 'x-http-method', 'x-method-override'];

/** @type {AsyncLocalStorage<Place & {isLookedUp?: boolean}>} The target of the checked request for which a socket is opened. */
const checkedTargets = new AsyncLocalStorage();

function guardConnections() {
  for (const [client, port] of /** @type {const} */ ([[http, 80], [https, 443]])) {
    for (const name of ['request', 'get']) {
      around(client, name, (original, given) => {
        const run = runWithRules();
        if (!run) return original(...given);
        const options = optionsOf(given);
        const request = checkedTargets.run(checkRequest(run, options, port), original, ...given);
        return request.prependOnceListener('socket', AsyncResource.bind(() => checkAgain(run, request, options, port)));
      });
    }
  }

  // The socket would be stopped too, but axios leaves that error unhandled, which would end the run.
  before(http2, 'connect', ([authority]) => {
    const run = runWithRules();
    if (run) checkUnseen(run, placeOfUrl(String(authority)));
  });

  const connect = net.Socket.prototype.connect;
  /** @this {net.Socket} @param {any} given */
  net.Socket.prototype.connect = function (...given) {
    const run = runWithRules();
    try {
      if (run) checkSocket(run, given);
    } catch (error) {
      // Callers expect a failure as an event, and what they write until then must wait.
      Object.assign(this, { connecting: true });
      setImmediate(() => this.destroy(/** @type {Error} */ (error)));
      return this;
    }
    return connect.apply(this, given);
  };
}

/**
 * Checks the target of a gRPC call, and lets `connect` reach it. That client looks the name up itself, so its
 * sockets show only an address.
 * @template T
 * @param {string} url
 * @param {() => T} connect
 */
function connectingTo(url, connect) {
  const [run, target] = [runWithRules(), placeOfUrl(url)];
  if (run) checkUnseen(run, target);
  return checkedTargets.run({ ...target, isLookedUp: true }, connect);
}

function runWithRules() {
  passGate();
  const run = currentRun();
  return run && (run.allowedHosts.length > 0 || run.readOnlyHosts) ? run : undefined;
}

/** @param {any[]} given The arguments of `http.request`. @returns {any} */
function optionsOf([first, second]) {
  const isUrl = typeof first === 'string' || first instanceof URL;
  return isUrl ? { ...urlToHttpOptions(new URL(first)), ...second } : { ...first };
}

/** @param {Run} run @param {any} options @param {number} defaultPort @returns {Place} Whom the request is for. */
function checkRequest(run, options, defaultPort) {
  const method = String(options.method ?? 'GET').toUpperCase();
  const peer = place(options.hostname || options.host, options.port || options.defaultPort || defaultPort);
  // A request to a proxy names its target in place of a path.
  let target = peer;
  if (method === 'CONNECT') target = placeOfUrl(`https://${options.path}`);
  else if (!String(options.path || '/').startsWith('/')) target = placeOfUrl(options.path);
  checkAllowed(run, target);

  /** @type {Record<string, unknown>} */
  const headers = Object.fromEntries(Object.entries(options.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]));
  const methods = [method, ...METHOD_HEADERS.map((name) => String(headers[name] ?? method).toUpperCase())];
  const unsafe = headers.upgrade ? 'A protocol upgrade' : methods.find((it) => !SAFE_METHODS.includes(it));
  if (unsafe) {
    const named = headers.host ? attempt(() => placeOfUrl(`${defaultPort === 443 ? 'https' : 'http'}://${headers.host}`)) : undefined;
    for (const receiver of [target, peer, named ?? target]) checkWritable(run, receiver, unsafe);
  }
  return target;
}

/**
 * A proxy's agent rewrites the path to a URL, in which a `Host` header or a path that starts with `//` names
 * the target. Nothing has been written by the time that a request gets its socket.
 * @param {Run} run
 * @param {http.ClientRequest} request
 * @param {any} options
 * @param {number} defaultPort
 */
function checkAgain(run, request, options, defaultPort) {
  try {
    checkRequest(run, { ...options, path: request.path }, defaultPort);
  } catch (error) {
    request.destroy(/** @type {Error} */ (error));
  }
}

/** @param {Run} run @param {any[]} given The arguments of `connect`, which Node itself passes as one list. */
function checkSocket(run, given) {
  const [first, second] = Array.isArray(given[0]) ? given[0] : given;
  const options = typeof first === 'object' ? first : { port: first, host: typeof second === 'string' ? second : undefined };
  if (options.path || Number.isNaN(Number(options.port))) {
    // No rule can name a local socket, nor tell which host is behind it.
    stop('A connection to a local socket', run.allowedHosts[0] ?? run.readOnlyHosts);
  }
  const peer = place(options.host, options.port);
  const target = checkedTargets.getStore();
  if (target?.isLookedUp && net.isIP(options.host) && peer.port === target.port) return;
  if (!target || !(isSame(peer, target) || isUsersProxy(peer))) checkUnseen(run, peer);
}

/**
 * Checks a connection whose methods cannot be seen: one to a proxy, or in another protocol.
 * @param {Run} run
 * @param {Place} peer
 */
function checkUnseen(run, peer) {
  checkAllowed(run, peer);
  checkWritable(run, peer, 'A connection other than plain HTTP');
}

/** @param {Run} run @param {Place} target */
function checkAllowed(run, target) {
  const broken = run.allowedHosts.find((rule) => !rule.hosts.some((host) => matches(host, target)));
  if (broken) stop(`A connection to ${target.name}:${target.port}`, broken);
}

/** @param {Run} run @param {Place} target @param {string} what */
function checkWritable({ readOnlyHosts }, target, what) {
  if (readOnlyHosts?.hosts.some((host) => matches(host, target))) {
    stop(`${what} to ${target.name}:${target.port}`, readOnlyHosts);
  }
}

/**
 * A script can catch the error, so the server is told as well.
 * @param {string} what
 * @param {import('./run.cjs').HostRule} rule
 * @returns {never}
 */
function stop(what, rule) {
  const reason = `HOST_NOT_ALLOWED: ${what} was stopped, because ${rule.text}. Only the user can change that.`;
  let exchange = exchanges.getStore();
  if (!exchange) tell('stopped', { id: null, reason });
  for (; exchange && !exchange.stop; exchange = exchange.caller) {
    exchange.stop = reason;
    tell('stopped', { id: exchange.id, reason });
  }
  throw new Error(reason);
}

/** Whether the server's own variables name this proxy. No file and no script can change those. @param {Place} peer */
function isUsersProxy(peer) {
  return Object.entries(process.env).some(([name, value = '']) => {
    if (!/^(https?|all)_proxy$/i.test(name)) return false;
    return attempt(() => isSame(peer, placeOfUrl(value.includes('://') ? value : `http://${value}`)));
  });
}

/** @param {string} host `name` or `*.name`, perhaps with `:port`. @param {Place} target */
function matches(host, target) {
  const [, star, name, port] = /^(\*\.)?(.*?)(?::(\d+))?$/.exec(host) ?? [];
  if (port && Number(port) !== target.port) return false;
  return star ? target.name.endsWith(`.${name}`) : target.name === canonical(name);
}

/** @param {Place} one @param {Place} other */
function isSame(one, other) {
  return one.name === other.name && one.port === other.port;
}

/** @param {string} text @returns {Place} */
function placeOfUrl(text) {
  const url = new URL(text);
  return place(url.hostname, url.port || (url.protocol === 'https:' ? 443 : 80));
}

/** @param {string | undefined} name @param {string | number} port @returns {Place} */
function place(name, port) {
  return { name: canonical(name || 'localhost'), port: Number(port) };
}

/**
 * One spelling for each name or address: without case, a final dot, or IPv4 in hexadecimal or inside IPv6.
 * @param {string} given
 * @returns {string}
 */
function canonical(given) {
  // A URL parser would take only a part of such a text for the name, and the resolver takes all of it.
  if (!net.isIPv6(given) && !/^\[[\da-f:.]+\]$/i.test(given) && /[\s/\\?#@:%]/.test(given)) return JSON.stringify(given);
  const name = attempt(() => new URL(`http://${net.isIPv6(given) ? `[${given}]` : given}`).hostname);
  const mapped = /^\[::ffff:(\w+):(\w+)\]$/.exec(name ?? '');
  if (mapped) return canonical(`0x${mapped[1]}${mapped[2].padStart(4, '0')}`);
  return name?.replace(/\.$/, '') ?? JSON.stringify(given);
}

module.exports = { connectingTo, guardConnections };
