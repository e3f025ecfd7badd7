// Notes the values that pass through a run, since the server has to redact them and no result holds them all.
'use strict';

const channels = require('node:diagnostics_channel');
const fs = require('node:fs');
const { attempt, hook } = require('./patch.cjs');
const { currentRun, requireGuard } = require('./run.cjs');

/** A script may set a growing list in a loop, so a larger value is noted only when its request is sent or ends. */
const LONGEST_EARLY_NOTE = 16384;

/** The answer to a login is small. */
const LONGEST_LOGIN = 32768;

/** The bytes that may still go to notes of responses. */
let roomForResponses = 8 << 20;
/** The lines that are in the file. */
const noted = new Set();
/** @type {Map<string, string>} The last line of each variable that was too long to note at once. */
const postponed = new Map();

/** Notes headers and queries as they pass, since scripts and redirects send requests too. */
function observeTraffic() {
  channels.subscribe('http.client.request.start', (/** @type {any} */ { request }) => {
    note('header', request.getHeaders());
    note('header', Object.fromEntries(new URLSearchParams(request.path.split('?')[1])));
  });
  channels.subscribe('http.client.response.finish', (/** @type {any} */ { response }) => note('header', response.headers));
}

/** Notes what scripts set, and what the CLI fetches. */
function observeValues() {
  for (const setter of ['setEnvVar', 'setVar', 'setCollectionVar', 'setGlobalEnvVar']) {
    const noting = hook(setter, (original, [name, value, ...rest]) => {
      note('variable', { [name]: value }, LONGEST_EARLY_NOTE);
      return original(name, value, ...rest);
    }, { isInLibrary: true });
    // Version 2 lacks this one. Where it exists, it is in the same class as the others.
    if (setter !== 'setCollectionVar') requireGuard(noting);
  }

  requireGuard(hook('saveCredential', (original, given) => {
    note('secret', ['access_token', 'refresh_token', 'id_token'].map((name) => given[0]?.credentials?.[name] ?? ''));
    return original(...given);
  }));

  const vault = hook('resolveEnvironmentExternalSecrets', async (original, given) => {
    const secrets = await original(...given);
    note('secret', Object.values(secrets ?? {}).filter((value) => value !== null));
    return secrets;
  });
  requireGuard(vault, (run) => run.hasVault);
  process.on('exit', () => attempt(notePostponed));
}

/**
 * Notes what may be the answer to a login, whose tokens a script can log though no result has its body.
 * @param {unknown} body
 * @param {Buffer | undefined} bytes
 */
function noteResponse(body, bytes) {
  if (!bytes || bytes.length > Math.min(LONGEST_LOGIN, roomForResponses) || !/token/i.test(bytes.toString())) return;
  roomForResponses -= bytes.length;
  note('response', [body]);
}

/**
 * @param {'variable' | 'header' | 'secret' | 'response'} kind
 * @param {object | null | undefined} values
 * @param {number} longest
 * @returns {void}
 */
function note(kind, values, longest = Infinity) {
  for (const [name, value] of Object.entries(values ?? {})) {
    const line = attempt(() => `${JSON.stringify([kind, name, value])}\n`);
    if (line && line.length > longest) postponed.set(name, line);
    else if (line) write(line);
  }
}

function notePostponed() {
  postponed.forEach(write);
  postponed.clear();
}

/** @param {string} line */
function write(line) {
  const run = currentRun();
  if (!run || noted.has(line)) return;
  fs.appendFileSync(run.notes, line, { mode: 0o600 });
  noted.add(line);
}

module.exports = { notePostponed, noteResponse, observeTraffic, observeValues };
