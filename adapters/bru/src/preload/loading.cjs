// The CLI's slow start: leaving out what no job needs, and doing the rest before there is a job.
'use strict';

const Module = require('node:module');
const path = require('node:path');
const { attempt } = require('./patch.cjs');

/**
 * The CLI has yargs load every file in its folder of commands. A job needs only `run`, and the others bring
 * large libraries of their own.
 * @param {string} packageFolder
 */
function skipOtherCommands(packageFolder) {
  const folder = path.join(packageFolder, 'src', 'commands');
  const prototype = /** @type {any} */ (Module.prototype);
  const load = prototype.load;
  /** @this {any} */
  prototype.load = function (/** @type {string} */ file) {
    const { dir, name } = path.parse(file);
    const isListed = dir === folder && /[\\/]yargs[\\/]/.test(this.parent?.filename ?? '');
    if (isListed && name !== 'run') this.exports = { command: name };
    else load.call(this, file);
  };
}

/**
 * Loads all but the argument parser, which takes the arguments when it is loaded. Whatever fails here is
 * only done later.
 * @param {NodeRequire} cli
 */
async function loadAhead(cli) {
  for (const name of ['../src/commands/run', 'yargs/yargs']) {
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
 * V8 optimises the script engine only once that has worked, and the first script makes the snapshot that
 * the others start from. Nothing of this one remains.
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

module.exports = { loadAhead, loadScriptEngine, skipOtherCommands };
