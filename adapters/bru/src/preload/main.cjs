// Puts the guards in place and gives the CLI its job. The CLI's files are not changed.
'use strict';

const childProcess = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { guardFiles } = require('./files.cjs');
const { runGrpcHooks } = require('./grpc-hooks.cjs');
const { guardMethodSearches } = require('./grpc-methods.cjs');
const { guardConnections } = require('./hosts.cjs');
const { loadAhead, skipOtherCommands } = require('./loading.cjs');
const { observeTraffic, observeValues } = require('./notes.cjs');
const { attempt, before, watchModules } = require('./patch.cjs');
const { translate } = require('./postman.cjs');
const { followRequests } = require('./requests.cjs');
const { beginRun } = require('./run.cjs');
const { startScriptsFast } = require('./scripts.cjs');
const { watchServerEvents } = require('./server-events.cjs');
const { fillStreams } = require('./streams.cjs');

/**
 * @typedef {object} Setup
 * @property {Record<string, string>} modules The source of this module and of those that it requires.
 * @property {boolean} hasFastScripts
 *
 * @typedef {object} Job
 * @property {Setup} setup
 * @property {string} privateFolder Holds all the files of the job.
 * @property {string} folder The working folder.
 * @property {string[]} arguments
 * @property {string[]} standIns What the command line has in their place, so that a CLI without guards does nothing.
 * @property {Record<string, string>} environment What a waiting process was not given.
 * @property {import('./run.cjs').Run | null} run
 * @property {import('./postman.cjs').Translation | null} translation It is done in place of a command.
 */

const server = process.ppid;

/** @param {NodeRequire} cli `require` as the entry point has it. @param {Job} job */
async function start(cli, job) {
  install(cli, job.setup);
  // A wrapper may also start the CLI for ends of its own.
  if (!job.standIns.every((argument) => process.argv.includes(argument))) return;
  process.argv.splice(process.argv.indexOf(job.standIns[0]), job.standIns.length, ...job.arguments);
  take(job);
  if (job.translation) {
    await translate(cli, job.translation);
    process.exit(0);
  }
}

/** @param {NodeRequire} cli @param {Setup} setup @param {() => Promise<Job>} nextJob */
async function startAhead(cli, setup, nextJob) {
  install(cli, setup);
  await loadAhead(cli);
  const job = await nextJob();
  Object.assign(process.env, job.environment);
  process.chdir(job.folder);
  process.argv.push(...job.arguments);
  take(job);
}

/**
 * The CLI's modules keep the functions that they find when they load, so this comes first.
 * @param {NodeRequire} cli
 * @param {Setup} setup
 */
function install(cli, setup) {
  forgetOwnVariables();
  keepShellProfileOut();
  const packageFolder = path.dirname(cli.resolve('../package.json'));
  watchModules(packageFolder);
  skipOtherCommands(packageFolder);
  guardFiles();
  guardConnections();
  observeTraffic();
  observeValues();
  followRequests(cli);
  watchServerEvents();
  fillStreams();
  guardMethodSearches();
  runGrpcHooks();
  if (setup.hasFastScripts) startScriptsFast(cli);
}

/** @param {Job} job */
function take(job) {
  endWithServer(job);
  if (job.run) beginRun(job.run);
}

/** Nothing that `bru` starts or reads should see these. */
function forgetOwnVariables() {
  const options = process.env.NODE_OPTIONS?.replace(/ ?--import=data:\S+/, '');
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
 * A server that is killed outright cannot clean up. On Windows its job object ends this process.
 * @param {Job} job
 */
function endWithServer(job) {
  setInterval(() => {
    if (process.ppid === server) return;
    attempt(() => fs.rmSync(job.privateFolder, { recursive: true, force: true }));
    process.kill(0, 'SIGKILL');
  }, 500).unref();
}

module.exports = { start, startAhead };
