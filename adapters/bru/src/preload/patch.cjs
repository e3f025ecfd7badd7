// Replacing functions of Node and of the CLI. Those of the CLI are recognised by their names as their
// modules load, so a release may move its files.
'use strict';

const Module = require('node:module');
const path = require('node:path');

/** @typedef {(original: (...given: any[]) => any, given: any[]) => any} Replacement */

/**
 * @typedef {object} Hook
 * @property {string} name
 * @property {Replacement} replacement
 * @property {boolean} isInLibrary Whether the function is in Bruno's libraries and not in the CLI's own package.
 * @property {boolean} isInPlace
 */

/** @type {Hook[]} */
const hooks = [];
/** Keeps a function that a second module exports again from being replaced twice. */
const replacements = new WeakSet();

/**
 * Asks for a function of the CLI to be replaced once it loads.
 * @param {string} name An export, a method of the exported class, or the exported function itself.
 * @param {Replacement} replacement
 * @returns {Hook}
 */
function hook(name, replacement, { isInLibrary = false } = {}) {
  const added = { name, replacement, isInLibrary, isInPlace: false };
  hooks.push(added);
  return added;
}

/** @param {string} folder The CLI's package. */
function watchModules(folder) {
  const prototype = /** @type {any} */ (Module.prototype);
  const load = prototype.load;
  prototype.load = function (/** @type {string} */ file) {
    load.call(this, file);
    const isOwn = isInside(folder, file) && !path.relative(folder, file).includes('node_modules');
    if (!isOwn && !/@usebruno[\\/]js[\\/]/.test(file)) return;
    for (const wanted of hooks) {
      if (wanted.isInLibrary !== isOwn) place(wanted, this);
    }
  };
}

/** @param {Hook} wanted @param {{exports: any}} loaded */
function place(wanted, loaded) {
  const { name, replacement } = wanted;
  const { exports } = loaded;
  /** @type {[any, string][]} */
  const places = exports?.name === name ? [[loaded, 'exports']] : [[exports, name], [exports?.prototype, name]];
  for (const [owner, key] of places) {
    if (typeof owner?.[key] !== 'function' || replacements.has(owner[key])) continue;
    // A frozen export cannot be replaced, and then the guard is missing.
    attempt(() => around(owner, key, replacement));
    if (replacements.has(owner[key])) wanted.isInPlace = true;
  }
}

/** @param {any} owner @param {string} name @param {Replacement} replacement */
function around(owner, name, replacement) {
  const original = owner[name];
  /** @this {any} @param {any[]} given */
  function replaced(...given) {
    return replacement(original.bind(this), given);
  }
  owner[name] = Object.assign(replaced, original);
  replacements.add(replaced);
}

/**
 * Lets `inspect` see, change or refuse the arguments of each call of a function.
 * @param {any} owner
 * @param {string} name
 * @param {(given: any[]) => void} inspect
 */
function before(owner, name, inspect) {
  around(owner, name, (original, given) => {
    inspect(given);
    return original(...given);
  });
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

module.exports = { around, attempt, before, hook, isInside, watchModules };
