// Translates parts of a Postman collection with the converters that come with the CLI.
'use strict';

const fs = require('node:fs');
const { createRequire } = require('node:module');
const vm = require('node:vm');
const { finish, repair } = require('./postman-scripts.cjs');

/**
 * @typedef {object} Translation
 * @property {string} input A file with `requests` and `scripts`.
 * @property {string} output
 * @property {string} progress What to print before the number of parts that are done.
 */

const info = { name: 'Import', schema: 'https://schema.getpostman.com/json/collection/v2.1.0/collection.json' };

/** @param {NodeRequire} cli @param {Translation} job */
async function translate(cli, job) {
  const { postmanToBruno } = cli('@usebruno/converters');
  const j = createRequire(cli.resolve('@usebruno/converters'))('jscodeshift');
  const { requests, scripts } = JSON.parse(fs.readFileSync(job.input, 'utf8'));
  for (const level of /** @type {const} */ (['log', 'warn', 'error'])) console[level] = () => {};

  let done = 0;
  /** @param {object} members Of a collection. @returns {Promise<any>} Bruno's, or nothing if it is refused. */
  async function convert(members) {
    const result = await postmanToBruno({ info, item: [], ...members }).catch(() => undefined);
    if (++done % 20 === 0) process.stdout.write(`${job.progress}${done}\n`);
    return result?.collection;
  }

  /** @type {{requests: unknown[], scripts: unknown[]}} */
  const output = { requests: [], scripts: [] };
  for (const item of requests) {
    output.requests.push((await convert({ item: [item] }))?.items[0] ?? null);
  }
  for (const original of scripts) {
    const { code: repaired, unsupported, caveats } = repair(j, original);
    // Unlike `postmanTranslation`, a whole conversion also rewrites `pm.require`.
    const collection = await convert({ event: [{ listen: 'test', script: { exec: [repaired] } }] });
    const { code, unknown } = finish(j, collection?.root.request.script.res ?? repaired);
    unknown.forEach((name) => unsupported.add(name));
    output.scripts.push({ code, hasSyntaxError: !compiles(original), unsupported: [...unsupported], caveats });
  }
  // Half of a surrogate pair is no text to any other reader.
  const wellFormed = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === 'string' ? Buffer.from(value).toString() : value;
  fs.writeFileSync(job.output, JSON.stringify(output, wellFormed));
}

/** @param {string} code It is compiled, and never run. */
function compiles(code) {
  try {
    new vm.Script(`(async function () {\n${code}\n})`);
    return true;
  } catch {
    return false;
  }
}

module.exports = { translate };
