// Finds the method of a gRPC request, in its `.proto` file or by reflection.
'use strict';

const { AsyncLocalStorage } = require('node:async_hooks');
const fs = require('node:fs');
const path = require('node:path');
const { confine } = require('./files.cjs');
const { around } = require('./patch.cjs');
const { cut } = require('./results.cjs');
const { currentRun } = require('./run.cjs');

/** @type {AsyncLocalStorage<(error: unknown) => void>} How to fail the search for a method that is under way. */
const searches = new AsyncLocalStorage();

/** Confines what is read during a search, and keeps the client from printing what the result will say. */
function guardMethodSearches() {
  around(fs, 'readFile', (original, given) => {
    const [run, fail] = [currentRun(), searches.getStore()];
    if (!run || !fail) return original(...given);
    // protobufjs throws some of its errors inside this callback, which would end the process.
    const failing = (/** @type {() => void} */ step) => {
      try {
        step();
      } catch (error) {
        fail(error);
      }
    };
    return failing(() => {
      if (path.extname(given[0]) !== '.proto') throw new Error(`${given[0]} is no .proto file.`);
      original(confine(run, given[0], 'proto file'), (/** @type {any[]} */ ...result) => failing(() => given.at(-1)(...result)));
    });
  });
  for (const [owner, name] of [[console, 'warn'], [console, 'error'], [process, 'emitWarning']]) {
    around(owner, String(name), (original, given) => (searches.getStore() ? undefined : original(...given)));
  }
  // grpc-js gives TLS an IP address as the server's name. Node's complaint would pass for a script's output.
  around(process, 'emitWarning', (original, given) => (given[2] === 'DEP0123' ? undefined : original(...given)));
}

/**
 * @param {any} client It keeps the methods that it finds.
 * @param {import('./streams.cjs').Stream} stream
 * @param {object} connection
 */
async function findMethod(client, { request, importPaths }, connection) {
  const inCollection = (/** @type {string} */ given) => path.resolve(currentRun()?.original ?? '', given.replaceAll('\\', '/'));
  const search = request.protoPath
    ? () => client.loadMethodsFromProtoFile(inCollection(request.protoPath), importPaths.map(inCollection))
    : () => client.loadMethodsFromReflection({ ...connection, sendEvent: () => {} });
  /** @type {any[]} */
  const methods = await new Promise((resolve, reject) => searches.run(reject, search).then(resolve, reject)).catch((error) => {
    throw new Error(request.protoPath ? whyNoProto(error) : whyNoReflection(error));
  });
  const method = methods.find((it) => it.path === request.method);
  if (method) return method;

  // Those of the same service come first, since the list may be cut.
  const service = request.method.replace(/[^/]*$/, '');
  const paths = methods.map((it) => String(it.path)).sort((a, b) => Number(b.startsWith(service)) - Number(a.startsWith(service)));
  throw new Error(`It was not sent, because ${request.protoPath || 'the server'} has no method ${request.method}. `
    + `It has ${cut(paths.join(', '), 500) || 'none'}.`);
}

/** @param {Error} error */
function whyNoProto({ message }) {
  const hint = message.endsWith('is not a file.') ? " Check protoPath, and the collection's protobuf.importPaths." : '';
  return `It was not sent, because its .proto file cannot be loaded: ${message}${hint}`;
}

/** @param {Error} error */
function whyNoReflection({ message }) {
  if (/\b12 UNIMPLEMENTED\b/.test(message)) {
    return 'It was not sent, because the server has no reflection. Set protoPath to its .proto file.';
  }
  return `It was not sent, because asking the server for its methods failed: ${message.replace(/^Error: /, '')}`;
}

module.exports = { findMethod, guardMethodSearches };
