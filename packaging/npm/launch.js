#!/usr/bin/env node
// Starts this package's binary for this platform, with this process's stdio.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";

const manifest = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
const [name] = Object.keys(manifest.bin);
const platform = `${process.platform}-${process.arch}`;

const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit", windowsHide: true });
for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));

/** @returns {string} the path of the binary */
function binary() {
  const file = `./bin/${platform}/${name}${process.platform === "win32" ? ".exe" : ""}`;
  try {
    return createRequire(import.meta.url).resolve(file);
  } catch {
    return fail(`this package has no binary for ${platform}. Build it from source with cargo install.`);
  }
}

/**
 * @param {string} reason
 * @returns {never}
 */
function fail(reason) {
  console.error(`${name}: ${reason}`);
  process.exit(1);
}
