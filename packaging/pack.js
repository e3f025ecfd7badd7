// Makes the release archives and the npm packages from binaries that are already built.
//
// Usage: node packaging/pack.js BINARIES OUTPUT
// BINARIES has a folder for each platform, named as Node names it, such as linux-x64.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const SERVERS = {
  "bruto-mcp": "MCP server that lets AI agents read, claim and answer the notes of a Bruto board",
  "bruno-mcp": "MCP server that lets AI agents explore, edit and run Bruno API collections",
};

const repository = fileURLToPath(new URL("..", import.meta.url));
const [binaries, output] = process.argv.slice(2).map((path) => resolve(path));
const version = readFileSync(join(repository, "Cargo.toml"), "utf8").match(/^version = "(.+)"/m)?.[1];
const platforms = readdirSync(binaries);
const staging = mkdtempSync(join(tmpdir(), "brukit-pack-"));

mkdirSync(output, { recursive: true });
try {
  const files = [...platforms.map(archive), ...Object.entries(SERVERS).map(npmPackage)];
  const sum = (/** @type {string} */ file) => createHash("sha256").update(readFileSync(join(output, file))).digest("hex");
  writeFileSync(join(output, "SHA256SUMS"), files.map((file) => `${sum(file)}  ${file}\n`).join(""));
  files.forEach((file) => console.log(join(output, file)));
} finally {
  rmSync(staging, { recursive: true, force: true });
}

/**
 * @param {string} platform
 * @returns {string} the name of the archive with both servers and the manual
 */
function archive(platform) {
  const name = `brukit-${version}-${platform}`;
  Object.keys(SERVERS).forEach((server) => copyBinary(server, platform, join(staging, name)));
  copyFromRepository(["README.md", "LICENSE", "docs", "examples/config.toml"], join(staging, name));
  return tar(name, `${name}.tar.gz`);
}

/**
 * One package holds the binaries of every platform, so that nothing is fetched after it.
 * @param {[string, string]} entry a server and its description
 * @returns {string} the name of the package's tarball
 */
function npmPackage([server, description]) {
  const name = `brukit-${server}`;
  const folder = join(staging, "package");
  platforms.forEach((platform) => copyBinary(server, platform, join(folder, "bin", platform)));
  copyFromRepository(["README.md", "LICENSE"], folder);
  cpSync(join(repository, "packaging/npm/launch.js"), join(folder, "launch.js"));
  const bin = { [server]: "launch.js" };
  const manifest = { name, version, description, license: "MIT", type: "module", bin, engines: { node: ">=20" } };
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  return tar("package", `${name}-${version}.tgz`);
}

/**
 * @param {string} server
 * @param {string} platform
 * @param {string} folder
 * @returns {void}
 */
function copyBinary(server, platform, folder) {
  const file = platform.startsWith("win32") ? `${server}.exe` : server;
  cpSync(join(binaries, platform, file), join(folder, file));
  // The mode does not survive the way from one build machine to another.
  chmodSync(join(folder, file), 0o755);
}

/**
 * @param {string[]} paths
 * @param {string} folder
 * @returns {void}
 */
function copyFromRepository(paths, folder) {
  paths.forEach((path) => cpSync(join(repository, path), join(folder, path), { recursive: true }));
}

/**
 * Packs a staged folder and removes it.
 * @param {string} folder
 * @param {string} file
 * @returns {string} `file`
 */
function tar(folder, file) {
  execFileSync("tar", ["-czf", file, folder], { cwd: staging });
  cpSync(join(staging, file), join(output, file));
  rmSync(join(staging, folder), { recursive: true });
  return file;
}
