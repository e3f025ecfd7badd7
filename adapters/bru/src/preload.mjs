// Node loads this module before the entry point of `bru`, which then runs unchanged.
//
// It takes its job from the file that BRUKIT_JOB names. With BRUKIT_WAIT instead, it first loads
// the modules of the CLI and then reads that name from its standard input. Everything else is the
// same either way.
//
// The guards replace only functions of Node itself, so they hold for any version of the CLI.

import childProcess from 'node:child_process';
import channels from 'node:diagnostics_channel';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { isMainThread } from 'node:worker_threads';

/**
 * @typedef {object} Job
 * @property {string} privateFolder Holds all the files of the job.
 * @property {string} folder The working folder.
 * @property {string[]} arguments
 * @property {Record<string, string>} environment What a waiting process was not given.
 * @property {Copy | null} copy
 *
 * @typedef {object} Copy The working folder as the copy of a collection.
 * @property {string} original The folder of the collection itself.
 * @property {string} tree Stands for the top of the filesystem, so that `..` has room.
 * @property {string[]} roots Where uploads may come from.
 * @property {string} notes The file for values that the server may have to redact.
 * @property {string[]} dotenv The values of `.env`.
 */

/** A script may set a growing list in a loop, so larger values are noted only when it ends. */
const LONGEST_EARLY_NOTE = 16384;

/** @type {(Job & {copy: Copy}) | undefined} The run of a collection, once it is known. */
let run;
/** The lines that are in its notes. */
const noted = new Set();

if (isMainThread) await prepare();

async function prepare() {
  const { BRUKIT_JOB: named, BRUKIT_WAIT: waits } = process.env;
  const cli = findCli();
  const parent = process.ppid;
  keepShellProfileOut();
  // A wrapper script must pass these on, but nothing that `bru` starts or reads should see them.
  if (cli) forgetOwnVariables();
  // The CLI's modules keep the functions that they find when they load, so these come first.
  guardFiles();
  observeTraffic();
  if (cli) observe(cli);
  if (cli && waits) await loadAhead(cli);
  const file = waits ? await readLine() : named;
  if (!file) process.exit(0);

  /** @type {Job} */
  const job = JSON.parse(fs.readFileSync(file, 'utf8'));
  if (waits) {
    Object.assign(process.env, job.environment);
    process.chdir(job.folder);
    process.argv.push(...job.arguments);
  }
  endWithServer(parent, job);
  if (!job.copy) return;
  fs.appendFileSync(job.copy.notes, '', { mode: 0o600 });
  run = { ...job, copy: job.copy };
  if (cli) await loadScriptEngine(cli);
}

/** @returns {NodeRequire | undefined} `require` as the entry point has it, if that is the CLI's. */
function findCli() {
  return attempt(() => {
    const cli = createRequire(fs.realpathSync(process.argv[1]));
    return cli('../package.json').name === '@usebruno/cli' ? cli : undefined;
  });
}

function forgetOwnVariables() {
  const options = process.env.NODE_OPTIONS?.replace(/ ?--import=data:\S+$/, '');
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
  delete process.env.BRUKIT_JOB;
  delete process.env.BRUKIT_WAIT;
}

/** `bru` asks the login shell for its variables, and goes without them if no shell starts. */
function keepShellProfileOut() {
  before(childProcess, 'spawn', (given) => {
    if (given[1]?.[0] === '-ilc') throw new Error('The shell profile is not read.');
  });
}

/**
 * Loads all but the argument parser, which takes the arguments when it is loaded.
 * @param {NodeRequire} cli
 */
async function loadAhead(cli) {
  for (const name of ['../src/commands/run', '../src/commands/import', '../src/commands/docs', 'yargs/yargs']) {
    attempt(() => cli(name));
  }
  await loadScriptEngine(cli);

  // These do much of their work at their first use.
  const { PATH } = process.env;
  await attempt(() => cli('@usebruno/requests').initializeShellEnv())?.catch(() => {});
  if (PATH !== undefined) process.env.PATH = PATH;
  attempt(() => cli('@usebruno/filestore').parseRequest('get {\n  url: a\n}\n', { format: 'bru' }));
  attempt(() => cli('@usebruno/js/src/sandbox/quickjs').executeQuickJsVm({ script: '1', context: {}, scriptType: 'expression' }));
  await attempt(() => rehearseScript(cli))?.catch(() => {});
}

/**
 * V8 optimises the script engine only once that has worked. Each script gets a new context in it, so
 * nothing of this one remains.
 * @param {NodeRequire} cli
 * @returns {Promise<unknown>}
 */
function rehearseScript(cli) {
  const { TestRuntime } = cli('@usebruno/js');
  const [request, response] = [{ url: '', headers: {} }, { headers: {} }];
  return new TestRuntime().runTests('test("a", () => expect(1).to.equal(1));', request, response, {}, {}, '', () => {});
}

/**
 * An assertion fails falsely if its response arrives before the engine has loaded.
 * @param {NodeRequire} cli
 */
async function loadScriptEngine(cli) {
  await attempt(() => cli('@usebruno/js/src/sandbox/quickjs').loader())?.catch(() => {});
}

/** @returns {Promise<string | undefined>} Nothing, if the server went away instead. */
async function readLine() {
  let text = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    text += chunk;
    if (text.endsWith('\n')) return JSON.parse(text);
  }
  return undefined;
}

/**
 * A server that is killed outright cannot clean up. On Windows its job object ends this process.
 * @param {number} parent
 * @param {Job} job
 */
function endWithServer(parent, job) {
  setInterval(() => {
    if (process.ppid === parent) return;
    attempt(() => fs.rmSync(job.privateFolder, { recursive: true, force: true }));
    process.kill(0, 'SIGKILL');
  }, 500).unref();
}

/**
 * Leads relative paths from the copy back to the collection, and confines uploads. This has to be
 * done here, because a variable or a script can supply the path of a multipart file.
 */
function guardFiles() {
  before(fs, 'createReadStream', (given) => {
    if (run && typeof given[0] === 'string') given[0] = confine(run, given[0]);
  });

  before(fs, 'readFileSync', (given) => {
    if (!run || typeof given[0] !== 'string') return;
    // The server has checked a file body, but by its own reading of the request.
    if (given.length === 1 && new Error().stack?.includes('prepare-request.js')) confine(run, given[0]);
    // Certificates and signing keys are read where they are, and never copied.
    if (!fs.existsSync(given[0])) given[0] = original(run, given[0]);
  });
}

/** @param {Job & {copy: Copy}} job @param {string} given @returns {string} What a path in the copy stands for. */
function original({ folder, copy }, given) {
  const file = path.resolve(given);
  return isInside(copy.tree, file) ? path.resolve(copy.original, path.relative(folder, file)) : file;
}

/** @param {Job & {copy: Copy}} job @param {string} given @returns {string} The real path of an allowed upload. */
function confine(job, given) {
  const file = original(job, given);
  const real = attempt(() => fs.realpathSync.native(file));
  const allowed = job.copy.roots.some((root) => isInside(root, real ?? file));
  if (!allowed || isInside(job.privateFolder, real ?? file)) {
    throw new Error(`PATH_NOT_ALLOWED: the upload ${file} is outside the allowed roots.`);
  }
  if (!real || !fs.statSync(real).isFile()) throw new Error(`The upload ${file} is not a file.`);
  return real;
}

/** Notes headers and queries as they pass, since a run may end without a report, and scripts send requests too. */
function observeTraffic() {
  channels.subscribe('http.client.request.start', (/** @type {any} */ { request }) => {
    note('header', request.getHeaders());
    note('header', Object.fromEntries(new URLSearchParams(request.path.split('?')[1])));
  });
  channels.subscribe('http.client.response.finish', (/** @type {any} */ { response }) => note('header', response.headers));
}

/**
 * Notes the values that the server cannot learn from the report, and keeps the report usable.
 * @param {NodeRequire} cli
 */
function observe(cli) {
  for (const setter of ['setEnvVar', 'setVar', 'setCollectionVar', 'setGlobalEnvVar']) {
    attempt(() =>
      before(cli('@usebruno/js/src/bru').prototype, setter, ([name, value]) =>
        note('variable', { [name]: value }, LONGEST_EARLY_NOTE),
      ),
    );
  }

  attempt(() =>
    before(cli('../src/utils/persist-variables'), 'applyVariableUpdates', ([result]) => {
      for (const scope of ['env', 'runtime', 'collection', 'globalEnvironment']) {
        note('variable', result?.[`${scope}Variables`]);
      }
    }),
  );

  attempt(() =>
    before(cli('../src/store/tokenStore'), 'saveCredential', ([saved]) =>
      note('secret', ['access_token', 'refresh_token', 'id_token'].map((name) => saved?.credentials?.[name] ?? '')),
    ),
  );

  attempt(() =>
    before(cli('../src/utils/sanitize-results'), 'sanitizeRunnerResults', ([iterations, masking]) => {
      // The CLI would replace a value such as `1` inside file names and statuses too.
      masking.secretValues = masking.secretValues.filter((/** @type {string} */ v) => !run?.copy.dotenv.includes(v));
      note('secret', masking.secretValues);
      for (const { request } of iterations.flatMap((/** @type {any} */ iteration) => iteration.results)) {
        note('header', request?.headers);
        // The report would spell out a file byte by byte, and a stream with all its internals.
        if (Buffer.isBuffer(request?.data) || typeof request?.data?.pipe === 'function') delete request.data;
      }
    }),
  );
}

/**
 * @param {'variable' | 'header' | 'secret'} kind
 * @param {object | null | undefined} values
 * @param {number} longest
 * @returns {void}
 */
function note(kind, values, longest = Infinity) {
  if (!run) return;
  for (const [name, value] of Object.entries(values ?? {})) {
    const line = attempt(() => `${JSON.stringify([kind, name, value])}\n`);
    if (!line || line.length > longest || noted.has(line)) continue;
    fs.appendFileSync(run.copy.notes, line);
    noted.add(line);
  }
}

/**
 * Lets `inspect` see, change or refuse the arguments of each call of a function.
 * @param {any} owner
 * @param {string} name
 * @param {(given: any[]) => void} inspect
 */
function before(owner, name, inspect) {
  const original = owner[name];
  if (typeof original !== 'function') return;
  owner[name] = function (/** @type {any[]} */ ...given) {
    inspect(given);
    return original.apply(this, given);
  };
}

/** @param {string} folder @param {string} file */
function isInside(folder, file) {
  const way = path.relative(folder, file);
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
}

/**
 * @template T
 * @param {() => T} action
 * @returns {T | undefined} Nothing, if it throws.
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

//# sourceURL=brukit-preload.mjs
