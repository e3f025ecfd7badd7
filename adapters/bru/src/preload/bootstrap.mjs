// Node loads this module before the entry point of `bru`. It travels in NODE_OPTIONS, which has little
// room, so it only fetches the other modules: from the job file that BRUKIT_JOB names or, with
// BRUKIT_WAIT, from the first line of stdin.

import fs from 'node:fs';
import { createRequire } from 'node:module';
import readline from 'node:readline';
import vm from 'node:vm';
import { isMainThread } from 'node:worker_threads';

const cli = isMainThread ? findCli() : undefined;
// Any other program is a wrapper, which has to pass the variables on.
if (cli) await start(cli);

/** @returns {NodeRequire | undefined} `require` as the entry point has it, if that is the CLI's. */
function findCli() {
  try {
    const cli = createRequire(fs.realpathSync(process.argv[1]));
    return cli('../package.json').name === '@usebruno/cli' ? cli : undefined;
  } catch {
    return undefined;
  }
}

/** @param {NodeRequire} cli */
async function start(cli) {
  /** @param {string} file */
  const readJob = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
  if (!process.env.BRUKIT_WAIT) {
    const job = readJob(process.env.BRUKIT_JOB ?? '');
    return link(job.setup.modules, cli).start(cli, job);
  }
  const lines = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const nextLine = async () => {
    const { value, done } = await lines.next();
    // The server went away.
    if (done) process.exit(0);
    return JSON.parse(value);
  };
  const setup = await nextLine();
  await link(setup.modules, cli).startAhead(cli, setup, async () => readJob(await nextLine()));
  process.stdin.destroy();
}

/**
 * @param {Record<string, string>} sources CommonJS modules by the name under which they require each other.
 * @param {NodeRequire} cli
 * @returns {typeof import('./main.cjs')}
 */
function link(sources, cli) {
  /** @type {Record<string, {exports: any}>} */
  const loaded = {};
  /** @param {string} name */
  function load(name) {
    if (name.startsWith('node:')) return cli(name);
    if (!loaded[name]) {
      loaded[name] = { exports: {} };
      const filename = `brukit/${name.slice(2)}`;
      vm.compileFunction(sources[name], ['module', 'require'], { filename })(loaded[name], load);
    }
    return loaded[name].exports;
  }
  return load('./main.cjs');
}

//# sourceURL=brukit/bootstrap.mjs
