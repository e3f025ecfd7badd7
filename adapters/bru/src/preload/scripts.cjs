// Starts scripts fast. For each script the CLI makes a QuickJS context and evaluates its bundle of
// libraries in it, which takes about 100 ms. Here it does that once, and the engine's memory is saved.
// A script then gets a restored copy, and the CLI's setup is skipped up to the end of the bundle. The
// rest of the setup, the script and the cleanup are the CLI's own.
'use strict';

const { AsyncLocalStorage } = require('node:async_hooks');
const { createRequire } = require('node:module');
const timers = require('node:timers/promises');
const v8 = require('node:v8');
const { Engine } = require('./engine.cjs');
const { around, hook } = require('./patch.cjs');
const { currentRun, tell } = require('./run.cjs');

/**
 * @typedef {(...given: any[]) => any} Original
 * @typedef {{method: string, text: unknown}} Step A call on the context, with the name or code that it was given.
 * @typedef {{image: import('./engine.cjs').Image, steps: Step[]}} Snapshot
 */

/** No other code of the setup is nearly as long as the bundle. */
const SHORTEST_BUNDLE = 100_000;
/** The methods with which the CLI sets a context up, and which of their arguments tells two calls apart. */
const SETUP = { newFunction: 0, setProp: 1, evalCode: 0 };

/** @type {AsyncLocalStorage<{newContext?: () => any}>} Where the script that is starting gets its context. */
const starts = new AsyncLocalStorage();
/** @type {Engine[]} Each script that is alive has an engine to itself. These have none just now. */
const idle = [];
/** @type {Promise<unknown>} The end of the queue of scripts that found no idle engine. */
let lastTaken = Promise.resolve();
/** @type {Promise<Snapshot | undefined> | undefined} Nothing inside, if the CLI is not as expected. */
let recording;
/** @type {boolean | undefined} What the server was last told. */
let toldFast;

/** @param {NodeRequire} cli */
function startScriptsFast(cli) {
  // The host's objects of finished scripts would pile up until the heap has four times its live size.
  v8.setFlagsFromString('--heap-growing-percent=50');

  const contexts = hook('createManagedQuickJsContext', (original, [wasm, ...rest]) => {
    const start = starts.getStore();
    const newContext = start?.newContext;
    if (!newContext) return original(wasm, ...rest);
    // The assertions of a request that this script calls make contexts too.
    start.newContext = undefined;
    return original({ newContext }, ...rest);
  }, { isInLibrary: true });

  hook('executeQuickJsVmAsync', async (original, given) => {
    if (contexts.isInPlace) recording ??= record(cli, original).catch(() => undefined);
    const snapshot = await recording;
    const engine = snapshot && await takeEngine(cli).catch(() => undefined);
    return engine ? runRestored(cli, engine, snapshot, () => original(...given)) : original(...given);
  }, { isInLibrary: true });
}

/**
 * Lets the CLI set up a script that has no request and no variables, and stops it after the bundle.
 * @param {NodeRequire} cli
 * @param {Original} runScript
 * @returns {Promise<Snapshot>}
 */
async function record(cli, runScript) {
  const engine = await takeEngine(cli);
  /** @type {Step[]} */
  const steps = [];
  const complete = new Error('The bundle is evaluated.');
  const newContext = () => {
    const vm = engine.newContext();
    followSetup(vm, (step, original, given) => {
      // Any other value could differ between two scripts with the same steps.
      if (step.method === 'setProp' && vm.typeof(given[2]) !== 'function') throw new Error('The setup sets data.');
      steps.push(step);
      const result = original(...given);
      if (step.method !== 'evalCode' || result.error || given[0].length < SHORTEST_BUNDLE) return result;
      result.value.dispose();
      throw complete;
    });
    // The setup ended without a bundle, and the script would never settle.
    vm.resolvePromise = () => Promise.reject(new Error('There is no bundle.'));
    return vm;
  };
  try {
    await starts.run({ newContext }, runScript, { script: ';', context: {} });
  } catch (error) {
    if (error !== complete) throw error;
    const image = engine.save();
    idle.push(engine);
    return { image, steps };
  }
  throw new Error('The setup did not reach a bundle.');
}

/**
 * @param {NodeRequire} cli
 * @param {Engine} engine
 * @param {Snapshot} snapshot
 * @param {() => Promise<unknown>} runScript
 */
async function runRestored(cli, engine, { image, steps }, runScript) {
  /** @type {Step[]} What is left to skip, once the CLI has asked for its context. */
  const pending = [];
  const newContext = () => {
    pending.push(...steps);
    const vm = engine.restore(image);
    followSetup(vm, (step, original, given) => {
      if (pending.length === 0) return original(...given);
      if (step.method !== pending[0].method || step.text !== pending[0].text) throw new Error('The setup differs.');
      pending.shift();
      if (pending.length === 0) tellFast(true);
      // The image knows host functions by their number. Made in the same order, they get the same.
      if (step.method === 'newFunction') vm.runtime.hostRefs.put(given[1]);
      return step.method === 'evalCode' ? { value: vm.undefined } : vm.undefined;
    });
    return vm;
  };

  engine.freesObjects = failsOnLeak(cli);
  let isSound = true;
  try {
    return await starts.run({ newContext }, runScript);
  } catch (error) {
    // An overflow of Node's stack skips the code that resets the engine's stack pointer.
    isSound = !(error instanceof RangeError);
    if (pending.length === 0) throw error;
    // Nothing of the script has run yet.
    recording = Promise.resolve(undefined);
    tellFast(false);
    return runScript();
  } finally {
    if (isSound && engine.isIdle) idle.push(engine);
  }
}

/**
 * @param {any} vm
 * @param {(step: Step, original: Original, given: any[]) => unknown} replacement
 */
function followSetup(vm, replacement) {
  for (const [method, index] of Object.entries(SETUP)) {
    around(vm, method, (original, given) => replacement({ method, text: given[index] }, original, given));
  }
}

/**
 * Parallel iterations start their scripts at the same moment. If each lets the others go on for a moment
 * first, short scripts share a few engines. None waits for another to end, since one may have called it.
 * @param {NodeRequire} cli
 * @returns {Promise<Engine>}
 */
async function takeEngine(cli) {
  const ready = idle.pop();
  if (ready) return ready;
  const taken = lastTaken.then(async () => {
    await timers.setTimeout(1);
    const quickJs = createRequire(cli.resolve('@usebruno/js'))('quickjs-emscripten');
    return idle.pop() ?? new Engine(await quickJs.newQuickJSWASMModule());
  });
  lastTaken = taken.catch(() => {});
  return taken;
}

/**
 * In 4.0 a script fails if freeing its objects finds a leak, and in 4.3 it does not. Freeing takes half the
 * time of a short script, but without it the verdict could differ from that of `bru run`.
 * @param {NodeRequire} cli
 */
function failsOnLeak(cli) {
  return cli('../package.json').version.localeCompare('4.3', 'en', { numeric: true }) < 0;
}

/** @param {boolean} isFast */
function tellFast(isFast) {
  if (!currentRun() || toldFast === isFast) return;
  toldFast = isFast;
  tell('fastScripts', isFast);
}

module.exports = { startScriptsFast };
