// The run that this process serves: what the server said of it, the request that is under way, and the
// gate that stays shut until every guard is in place.
'use strict';

const { AsyncLocalStorage } = require('node:async_hooks');
const fs = require('node:fs');

/**
 * @typedef {object} Run
 * @property {string} copy The copy of the collection, which is the working folder.
 * @property {string} original The folder of the collection itself.
 * @property {string} tree Stands for the top of the filesystem, so that `..` has room.
 * @property {string} privateFolder
 * @property {string[]} roots Where uploads may come from.
 * @property {string} notes The file for values that the server may have to redact.
 * @property {string} events The file for results, and for all else that the server is told.
 * @property {number} bodyBytes The room for the bodies of requests that passed, and again for the others.
 * @property {{prefix: string, bytes: number}} [keptBodies] Where bodies are kept as they arrived, and the largest.
 * @property {HostRule[]} allowedHosts A host has to be in each.
 * @property {HostRule | null} readOnlyHosts
 * @property {Record<string, string>} withoutLogin The requests whose login the CLI will not perform, with the reason.
 * @property {Record<string, string>} tokens The token of the user's login, for each request that has one.
 * @property {{allowed: string[], exempt: string[]} | null} methods What targets may use, and the requests that are none.
 * @property {number | null} listenMs
 * @property {number | null} maxMessages
 * @property {number} endsAt When the server stops the run, as `Date.now` gives it.
 * @property {boolean} hasVault
 * @property {boolean} mayLackGuards
 *
 * @typedef {object} HostRule
 * @property {string[]} hosts
 * @property {string} text
 *
 * @typedef {object} Exchange One request of the collection while it runs, with its scripts.
 * @property {number} id
 * @property {string} path
 * @property {Exchange | undefined} caller Whose script called it.
 * @property {any} [request] As the CLI holds it. Scripts and variables go on changing it.
 * @property {boolean} [isPreparing]
 * @property {boolean} [wantsFile]
 * @property {boolean} [wantsToken]
 * @property {string} [tokenKey] The query parameter for its OAuth 2 token, if that goes there.
 * @property {string} [refusal] Why it must not be sent.
 * @property {string} [stop] Which of its connections was the first that a host rule stopped.
 * @property {Buffer} [bytes] The body of its response.
 * @property {number} [keptAs] The number of the file that has that body as text.
 * @property {boolean} [wasRedirected]
 * @property {import('./streams.cjs').Stream} [stream] Set for a WebSocket or gRPC request.
 * @property {import('./transcript.cjs').Transcript} [transcript]
 */

/** @type {Run | undefined} */
let run;
/** @type {AsyncLocalStorage<Exchange>} */
const exchanges = new AsyncLocalStorage();
/** @type {{hook: import('./patch.cjs').Hook, isNeeded: (run: Run) => boolean}[]} */
const guards = [];
let isOpen = false;

/** @param {Run} given */
function beginRun(given) {
  run = given;
  tell('loaded', null);
}

function currentRun() {
  return run;
}

/**
 * Makes a hook one that no run goes without.
 * @param {import('./patch.cjs').Hook} hook
 * @param {(run: Run) => boolean} isNeeded
 */
function requireGuard(hook, isNeeded = () => true) {
  guards.push({ hook, isNeeded });
}

/** Ends the process unless every guard is in place. Each request and each connection passes here first. */
function passGate() {
  const current = run;
  if (isOpen || !current) return;
  const missing = guards.filter(({ hook, isNeeded }) => !hook.isInPlace && isNeeded(current)).map(({ hook }) => hook.name);
  if (missing.length > 0 && !current.mayLackGuards) {
    tell('refused', missing);
    process.exit(1);
  }
  tell('started', missing);
  isOpen = true;
}

/**
 * Writes an event at once, so that it outlasts a kill.
 * @param {string} kind
 * @param {unknown} content
 */
function tell(kind, content) {
  if (run) fs.appendFileSync(run.events, `${JSON.stringify({ [kind]: content })}\n`, { mode: 0o600 });
}

module.exports = { beginRun, currentRun, exchanges, passGate, requireGuard, tell };
