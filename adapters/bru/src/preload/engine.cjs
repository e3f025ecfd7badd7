// One instance of the QuickJS engine, whose memory can be saved and put back. It holds one context at a
// time, so a restore never touches a script that is still running.
'use strict';

const { randomFillSync } = require('node:crypto');
const { around } = require('./patch.cjs');

/**
 * @typedef {object} Image The memory of an engine with one context, to which the host holds no handle.
 * @property {Uint8Array} bytes
 * @property {number} runtime The address of the runtime.
 * @property {number} context The address of the context.
 * @property {number} seed The address of the state of `Math.random`.
 */

/** QuickJS keeps the state of `Math.random` within this many bytes of the start of a context. */
const CONTEXT_BYTES = 1024;
const BLOCK_BYTES = 64 << 10;

class Engine {
  /** @param {any} wasm A `QuickJSWASMModule` that nothing else uses. */
  constructor(wasm) {
    this.wasm = wasm;
    this.ffi = wasm.getFFI();
    /** @type {{buffer: ArrayBuffer}} */
    this.memory = wasm.getWasmMemory();
    /** Whether the last context was disposed, after which its handles refuse to be used. */
    this.isIdle = true;
    /** Whether disposing a context frees its objects. The next restore overwrites them anyway. */
    this.freesObjects = false;
    this.addresses = { runtime: 0, context: 0 };

    around(this.ffi, 'QTS_FreeContext', (original, given) => {
      if (this.freesObjects) original(...given);
    });
    around(this.ffi, 'QTS_FreeRuntime', (original, given) => {
      this.isIdle = true;
      if (this.freesObjects) original(...given);
    });
  }

  /** @returns {any} An empty `QuickJSContext`, for `save`. */
  newContext() {
    const runtime = this.ffi.QTS_NewRuntime();
    this.addresses = { runtime, context: this.ffi.QTS_NewContext(runtime, 0) };
    return this.wrapContext();
  }

  /** @returns {Image} The context of `newContext`, which has been disposed since. */
  save() {
    if (!this.isIdle) throw new Error('The context is still in use.');
    // The allocator marks the end of its heap, so only memory that was never used follows.
    const length = (new Uint32Array(this.memory.buffer).findLastIndex((word) => word !== 0) + 1) * 4;
    const bytes = new Uint8Array(this.memory.buffer.slice(0, length));
    return { bytes, ...this.addresses, seed: this.findSeed() };
  }

  /**
   * Memory that has grown stays grown. The end of the heap is in the image, so the rest is free again.
   * @param {Image} image
   * @returns {any} A new `QuickJSContext` for the context in the image, with a new seed.
   */
  restore({ bytes, runtime, context, seed }) {
    const memory = Buffer.from(this.memory.buffer);
    // More than half of an image is the unused stack, which takes no real memory until it is written.
    for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
      const block = bytes.subarray(start, start + BLOCK_BYTES);
      if (!memory.subarray(start, start + block.length).equals(block)) memory.set(block, start);
    }
    randomFillSync(memory, seed, 8);
    this.addresses = { runtime, context };
    return this.wrapContext();
  }

  /** Makes the host's objects for a context that exists, so that none of them serves two scripts. */
  wrapContext() {
    const { QTS_NewRuntime, QTS_NewContext } = this.ffi;
    const { runtime, context } = this.addresses;
    Object.assign(this.ffi, { QTS_NewRuntime: () => runtime, QTS_NewContext: () => context });
    this.isIdle = false;
    try {
      return this.wasm.newContext();
    } finally {
      Object.assign(this.ffi, { QTS_NewRuntime, QTS_NewContext });
    }
  }

  /** @returns {number} The address of the word that a call of `Math.random` moves on by one step. */
  findSeed() {
    const start = this.addresses.context;
    const read = () => new BigUint64Array(this.memory.buffer.slice(start, start + CONTEXT_BYTES));
    const vm = this.wrapContext();
    const before = read();
    vm.unwrapResult(vm.evalCode('Math.random()')).dispose();
    const index = read().findIndex((word, at) => word !== 0n && word === xorshift(before[at]));
    vm.dispose();
    if (index < 0) throw new Error('The state of Math.random was not found.');
    return start + index * 8;
  }
}

/** One step of the generator behind `Math.random`. @param {bigint} state */
function xorshift(state) {
  state ^= state >> 12n;
  state ^= BigInt.asUintN(64, state << 25n);
  return state ^ (state >> 27n);
}

module.exports = { Engine };
