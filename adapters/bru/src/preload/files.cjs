// Leads relative paths from the copy back to the collection, and confines uploads. This has to be done
// here, because a variable or a script can supply the path of a multipart file.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { attempt, before, isInside } = require('./patch.cjs');
const { currentRun, exchanges } = require('./run.cjs');

/** @typedef {import('./run.cjs').Run} Run */

function guardFiles() {
  before(fs, 'createReadStream', (given) => {
    const run = currentRun();
    if (run && typeof given[0] === 'string') given[0] = confine(run, given[0], 'upload');
  });

  before(fs, 'readFileSync', (given) => {
    const run = currentRun();
    if (!run || typeof given[0] !== 'string') return;
    // The server has checked a file body, but by its own reading of the request.
    if (given.length === 1 && exchanges.getStore()?.isPreparing) confine(run, given[0], 'upload');
    // Certificates and signing keys are read where they are, and never copied.
    if (!fs.existsSync(given[0])) given[0] = original(run, given[0]);
  });
}

/** @param {Run} run @param {string} given @returns {string} What a path in the copy stands for. */
function original(run, given) {
  const file = path.resolve(given);
  return isInside(run.tree, file) ? path.resolve(run.original, path.relative(run.copy, file)) : file;
}

/** @param {Run} run @param {string} given @param {string} what @returns {string} The real path of an allowed file. */
function confine(run, given, what) {
  const file = original(run, given);
  const real = attempt(() => fs.realpathSync.native(file));
  const allowed = run.roots.some((root) => isInside(root, real ?? file));
  if (!allowed || isInside(run.privateFolder, real ?? file)) {
    throw new Error(`PATH_NOT_ALLOWED: the ${what} ${file} is outside the allowed roots.`);
  }
  if (!real || !fs.statSync(real).isFile()) throw new Error(`The ${what} ${file} is not a file.`);
  return real;
}

module.exports = { confine, guardFiles };
