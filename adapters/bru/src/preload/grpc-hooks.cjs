// The four scripts of a gRPC request. The CLI has their runtime but never calls it. Their results are added to
// those of its own pre-request and post-response steps, so it saves their variables and counts their tests.
'use strict';

const { hook } = require('./patch.cjs');
const { exchanges } = require('./run.cjs');

/** The method of Bruno's runtime for each script. */
const METHODS = {
  beforeCallStart: 'runGrpcRequestScript',
  beforeMessageSend: 'runGrpcBeforeMessageSendScript',
  afterMessageReceive: 'runGrpcAfterMessageReceiveScript',
  afterCallEnd: 'runGrpcResponseScript',
};

function runGrpcHooks() {
  hook('runRequestScript', async (original, given) => {
    const [result, hooks] = [await original(...given), exchanges.getStore()?.stream?.hooks];
    return hooks?.hasAny && !result.skipRequest ? hooks.beforeCall(given, result) : result;
  }, { isInLibrary: true });

  hook('runResponseScript', async (original, given) => {
    const hooks = exchanges.getStore()?.stream?.hooks;
    return hooks?.hasAny ? hooks.afterCall(() => original(...given)) : original(...given);
  }, { isInLibrary: true });
}

class Hooks {
  /** @param {NodeRequire} cli @param {any} request */
  constructor(cli, request) {
    this.cli = cli;
    this.request = request;
    this.hasAny = Object.keys(METHODS).some((name) => this.has(name));
    if (this.hasAny) {
      // The CLI leaves out a step that has no script.
      request.script.req ||= ';';
      request.script.res ||= ';';
    }
    /** @type {any} What the CLI gave its pre-request step. */
    this.context = {};
    /** @type {object[]} */
    this.sentMessages = [];
    /** @type {any} */
    this.response = { messages: [] };
    /** @type {any[]} Those of the scripts for single messages. */
    this.results = [];
    /** @type {Promise<unknown>} Scripts run one at a time, also while both sides send. */
    this.last = Promise.resolve();
  }

  /** @param {string} name */
  has(name) {
    return Boolean(this.request.script[name]?.trim());
  }

  /** @param {any[]} given The arguments of the CLI's pre-request step. @param {object} earlier Its result. */
  beforeCall(given, earlier) {
    const [, , envVariables, runtimeVariables, collectionPath, onConsoleLog, processEnvVars, scriptingConfig] = given;
    this.context = { envVariables, runtimeVariables, collectionPath, onConsoleLog, processEnvVars, scriptingConfig };
    Object.assign(this.context, { secretVariables: given[9], collectionName: given[11] });
    return combine([earlier], () => this.run('beforeCallStart', {}));
  }

  /** If the script throws, the message is not sent. @param {unknown} data */
  async beforeMessageSend(data) {
    const message = { data, timestamp: Date.now() };
    if (this.has('beforeMessageSend')) this.results.push(await this.run('beforeMessageSend', { message }));
    this.sentMessages.push(message);
  }

  /** @param {unknown} data @param {object[]} metadata @returns {Promise<unknown> | undefined} Nothing, if there is no script. */
  afterMessageReceive(data, metadata) {
    const message = { data, timestamp: Date.now() };
    this.response.messages.push(message);
    if (!this.has('afterMessageReceive')) return undefined;
    const response = { messages: [...this.response.messages], metadata };
    this.last = this.run('afterMessageReceive', { message, response }).then(
      (result) => this.results.push(result),
      (error) => {
        const failure = { status: 'fail', description: 'After-Message-Receive Script Error', error: error.message };
        this.results.push(error.partialResults, { results: [failure] });
      },
    );
    return this.last;
  }

  /** @param {object} outcome */
  ended(outcome) {
    Object.assign(this.response, outcome);
  }

  /** @param {() => Promise<object>} ownStep The CLI's post-response step. */
  async afterCall(ownStep) {
    await this.last;
    // Post-response variables have been set since, in the map that these scripts changed in place.
    const earlier = this.results.map((result) => ({ ...result, runtimeVariables: null }));
    const soFar = await combine(earlier, ownStep);
    return combine([soFar], () => this.run('afterCallEnd', { response: this.response }));
  }

  /** @param {keyof typeof METHODS} name @param {object} more @returns {Promise<any>} */
  async run(name, more) {
    if (!this.has(name)) return {};
    const { GrpcScriptRuntime } = this.cli('@usebruno/js');
    const runtime = new GrpcScriptRuntime({ runtime: this.context.scriptingConfig.runtime });
    const { request, sentMessages } = this;
    const given = { ...this.context, script: request.script[name], request, sentMessages, ...more };
    const result = this.last.then(() => runtime[METHODS[name]](given));
    this.last = result.catch(() => {});
    return result;
  }
}

/**
 * The result of several scripts as that of one. If the last one throws, its error has it.
 * @param {any[]} earlier
 * @param {() => Promise<object>} last
 */
async function combine(earlier, last) {
  /** @param {any} final */
  const merge = (final) => {
    const all = [...earlier, final].filter(Boolean);
    // A script that stops the run says `nextRequestName: null`.
    const given = all.flatMap(Object.entries).filter(([name, value]) => value || (name === 'nextRequestName' && value === null));
    return { ...Object.fromEntries(given), results: all.flatMap((result) => result.results ?? []) };
  };
  try {
    return merge(await last());
  } catch (/** @type {any} */ error) {
    error.partialResults = merge(error.partialResults);
    throw error;
  }
}

module.exports = { Hooks, runGrpcHooks };
