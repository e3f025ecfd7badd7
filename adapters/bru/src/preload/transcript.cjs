// The messages of one WebSocket, gRPC call or stream of server-sent events, and the limits that end it.
'use strict';

const { createHash } = require('node:crypto');
const { attempt } = require('./patch.cjs');
const { currentRun } = require('./run.cjs');

/**
 * @typedef {object} Message
 * @property {boolean} isSent
 * @property {number} atMs
 * @property {unknown} data
 * @property {string} [event] The type of a server-sent event.
 * @property {string} [id] Its id.
 * @property {{sizeBytes: number, sha256: string}} [binary]
 *
 * @typedef {'listenMs' | 'maxMessages' | 'size'} Limit
 */

/** What one stream may receive. */
const MOST_BYTES = 4 << 20;
const MOST_MESSAGES = 50_000;
/** A WebSocket seldom ends by itself, so waiting for that would only cost time. */
const LISTEN_MS = { webSocket: 3000, grpc: 20_000, serverEvents: 20_000 };
/** A short listenMs is no reason to give up on a slow handshake. */
const SHORTEST_WAIT_MS = 5000;
/** What the run needs to come to its end. */
const RESERVE_MS = 1500;

class Transcript {
  /** @param {keyof typeof LISTEN_MS} kind */
  constructor(kind) {
    this.kind = kind;
    this.startedAt = performance.now();
    /** @type {Message[]} */
    this.messages = [];
    this.received = 0;
    this.bytes = 0;
    this.isShortOfTime = false;
    /** @type {Limit | undefined} The limit that ended it. */
    this.stoppedAt = undefined;
    /** @type {number | undefined} */
    this.closeCode = undefined;
    /** @type {string | undefined} What the server said with its close code or its gRPC status. */
    this.closeReason = undefined;
    /** @type {string | undefined} Why it broke off. */
    this.fault = undefined;
    /** @type {(() => void) | undefined} Set while the limits apply. */
    this.hangUp = undefined;
    /** @type {NodeJS.Timeout | undefined} */
    this.timer = undefined;
  }

  /**
   * Applies the limits from now on.
   * @param {() => void} hangUp Is called once, at the first limit.
   */
  listen(hangUp) {
    this.hangUp = hangUp;
    const wanted = currentRun()?.listenMs ?? LISTEN_MS[this.kind];
    const possible = inTime(wanted);
    this.isShortOfTime = possible < wanted;
    this.timer = setTimeout(() => this.stop('listenMs'), possible);
  }

  /** @param {Limit} limit */
  stop(limit) {
    const { hangUp } = this;
    if (!hangUp) return;
    this.end();
    this.stoppedAt = limit;
    hangUp();
  }

  /** Lifts the limits, because the stream is over. */
  end() {
    clearTimeout(this.timer);
    this.hangUp = undefined;
  }

  /** @param {unknown} data */
  addSent(data) {
    this.add(true, { data });
  }

  /**
   * @param {Omit<Message, 'isSent' | 'atMs'>} content
   * @param {number} size In bytes.
   * @returns {boolean} Whether it was within the limits.
   */
  addReceived(content, size) {
    this.bytes += size;
    if (this.bytes > MOST_BYTES) this.stop('size');
    if (this.stoppedAt) return false;
    this.add(false, content);
    if (++this.received >= (currentRun()?.maxMessages ?? MOST_MESSAGES)) this.stop('maxMessages');
    return true;
  }

  /** @param {boolean} isSent @param {Omit<Message, 'isSent' | 'atMs'>} content */
  add(isSent, content) {
    this.messages.push({ isSent, atMs: Math.round(performance.now() - this.startedAt), ...content });
  }

  /** @param {boolean} isSent @returns {unknown[]} */
  data(isSent) {
    return this.messages.filter((message) => message.isSent === isSent).map((message) => message.data);
  }

  /** @returns {string | undefined} What a reader could miss in it, as the rest of a sentence about its request. */
  remark() {
    if (this.stoppedAt === 'size') return `received more than ${MOST_BYTES >> 20} MiB, so listening stopped.`;
    if (this.received === MOST_MESSAGES) return `received ${MOST_MESSAGES} messages, so listening stopped.`;
    if (this.stoppedAt !== 'listenMs') return undefined;
    if (this.isShortOfTime) {
      return 'was listened to only until the run was about to time out. Give listenMs or maxMessages, or raise timeoutMs.';
    }
    if (this.received === 0) return 'received no message. Raise listenMs if one should come.';
    const isByDefault = this.kind !== 'webSocket' && !currentRun()?.listenMs;
    return isByDefault ? 'was still open when listening stopped. Give listenMs or maxMessages to choose when.' : undefined;
  }
}

/**
 * How long to wait for a connection, and for the answer of a call that has just one.
 * @param {unknown} timeout The request's own setting.
 */
function patience(timeout) {
  if (typeof timeout === 'number' && timeout > 0) return Math.min(Math.ceil(timeout), 2 ** 31 - 1);
  const listenMs = currentRun()?.listenMs;
  return inTime(listenMs ? Math.max(listenMs, SHORTEST_WAIT_MS) : LISTEN_MS.grpc);
}

/** Shortens a wait so that it ends before the run does, with a result. @param {number} ms */
function inTime(ms) {
  const left = (currentRun()?.endsAt ?? Infinity) - Date.now();
  return Math.ceil(Math.min(ms, Math.max(left - RESERVE_MS, left / 2, 1)));
}

/**
 * Parses JSON, and gives as strings the integers that JavaScript would round.
 * @param {string} text
 * @returns {unknown}
 */
function parseExactly(text) {
  const value = JSON.parse(text);
  if (!/\d{16}/.test(text)) return value;
  const isRounded = (/** @type {string} */ token) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  return JSON.parse(text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[\d.eE+-]+/g, (token) => (isRounded(token) ? `"${token}"` : token)));
}

/** @param {string} text @returns {unknown} Its value if it is a JSON object or list, and otherwise itself. */
function dataOf(text) {
  if (!/^\s*[[{]/.test(text)) return text;
  const value = attempt(() => parseExactly(text));
  // What is nested too deep cannot be written again.
  return attempt(() => JSON.stringify(value)) ? value : text;
}

/** @param {Buffer} bytes */
function describeBinary(bytes) {
  const binary = { sizeBytes: bytes.length, sha256: createHash('sha256').update(bytes).digest('hex') };
  return { data: `(binary, ${bytes.length} bytes)`, binary };
}

module.exports = { MOST_BYTES, Transcript, dataOf, describeBinary, parseExactly, patience };
