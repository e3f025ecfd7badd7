// Server-sent events. The CLI waits for a whole body, so an endless one is ended here, as if the server had.
'use strict';

const http = require('node:http');
const https = require('node:https');
const { PassThrough } = require('node:stream');
const { StringDecoder } = require('node:string_decoder');
const zlib = require('node:zlib');
const { around } = require('./patch.cjs');
const { exchanges } = require('./run.cjs');
const { MOST_BYTES, Transcript, dataOf } = require('./transcript.cjs');

/** @type {WeakMap<object, Transcript>} */
const transcripts = new WeakMap();

function watchServerEvents() {
  for (const client of [http, https]) {
    around(client, 'request', (original, given) => {
      const request = original(...given);
      if (!exchanges.getStore()) return request;
      const transcript = new Transcript('serverEvents');
      return request.prependOnceListener('response', (/** @type {http.IncomingMessage} */ response) => {
        if (!/^\s*text\/event-stream\b/i.test(response.headers['content-type'] ?? '')) return;
        transcripts.set(request, transcript);
        intercept(response, transcript);
      });
    });
  }
}

/** @param {object | undefined} request Node's own. */
function serverEventsOf(request) {
  return request && transcripts.get(request);
}

/**
 * Takes what Node's parser feeds into `response`, and hands it on when the stream or the listening ends.
 * @param {http.IncomingMessage} response
 * @param {Transcript} transcript
 */
function intercept(response, transcript) {
  const [push, { socket }] = [response.push.bind(response), response];
  const body = decompressor(response.headers);
  const events = new EventParser(transcript);
  /** @type {Buffer[]} */
  const chunks = [];
  let [size, isFinished] = [0, false];
  // A request's timeout is for its response to begin. From here on, the limits of listening apply.
  socket.setTimeout(0);

  /** @param {Buffer} bytes */
  function finish(bytes) {
    if (isFinished) return;
    isFinished = true;
    transcript.end();
    body.destroy();
    response.push = () => false;
    response.complete = true;
    push(bytes);
    push(null);
  }

  // Half an event may end in half a secret, which redaction would not know.
  function breakOff() {
    if (isFinished) return;
    // The socket of a whole response may serve another request by now.
    if (!response.complete) socket.destroy();
    finish(Buffer.from(Buffer.concat(chunks).toString().slice(0, events.completeLength)));
  }

  /** @param {string} fault */
  function fail(fault) {
    if (isFinished) return;
    transcript.fault = fault;
    breakOff();
  }

  response.push = (chunk) => {
    if (chunk === null) body.end();
    else body.write(chunk);
    return true;
  };
  body.on('data', (/** @type {Buffer} */ chunk) => {
    chunks.push(chunk);
    size += chunk.length;
    events.write(chunk);
    // Comments, and an event without an end, take room too.
    if (size > MOST_BYTES) transcript.stop('size');
  });
  body.on('end', () => (transcript.stoppedAt ? breakOff() : finish(Buffer.concat(chunks))));
  body.on('error', (error) => fail(`The stream cannot be decompressed: ${error.message}.`));
  const onClose = () => response.complete || fail('The connection was lost before the stream had ended.');
  socket.prependOnceListener('close', onClose);
  response.once('end', () => socket.off('close', onClose));
  // The parser has to get to the end of the last event first.
  transcript.listen(() => process.nextTick(breakOff));
}

/** Takes over the decompression that the CLI's client would do. @param {http.IncomingHttpHeaders} headers */
function decompressor(headers) {
  const encoding = headers['content-encoding']?.toLowerCase() ?? '';
  if (!['br', 'gzip', 'deflate'].includes(encoding)) return new PassThrough();
  delete headers['content-encoding'];
  if (encoding === 'br') return zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH });
  return zlib.createUnzip({ finishFlush: zlib.constants.Z_SYNC_FLUSH });
}

/** Reads the format `text/event-stream` into a transcript. */
class EventParser {
  /** @param {Transcript} transcript */
  constructor(transcript) {
    this.transcript = transcript;
    this.decoder = new StringDecoder();
    /** The start of a line that has not ended. */
    this.line = '';
    this.endedWithReturn = false;
    /** @type {{data: string[], event?: string, id?: string}} */
    this.event = { data: [] };
    /** The characters that were read, and how many of them are those of whole events. */
    this.length = 0;
    this.completeLength = 0;
  }

  /** @param {Buffer} chunk */
  write(chunk) {
    for (const piece of this.decoder.write(chunk).split(/(\r\n?|\n)/)) {
      if (this.transcript.stoppedAt) return;
      if (piece === '') continue;
      this.length += piece.length;
      if (!/^[\r\n]/.test(piece)) this.line += piece;
      // A chunk may end between CR and LF.
      else if (piece !== '\n' || !this.endedWithReturn) this.endLine();
      this.endedWithReturn = piece === '\r';
    }
  }

  endLine() {
    const { line } = this;
    this.line = '';
    const [, name, value = ''] = /^\uFEFF?(data|event|id)(?:: ?(.*))?$/s.exec(line) ?? [];
    if (name === 'data') this.event.data.push(value);
    else if (name === 'event' || name === 'id') this.event[name] = value;
    if (line !== '') return;

    const { data, ...rest } = this.event;
    this.event = { data: [] };
    const text = data.join('\n');
    if (data.length > 0) {
      const isTaken = this.transcript.addReceived({ data: dataOf(text), ...rest }, Buffer.byteLength(text));
      if (!isTaken) return;
    }
    this.completeLength = this.length;
  }
}

module.exports = { serverEventsOf, watchServerEvents };
