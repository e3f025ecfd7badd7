// Makes the release archives, npm packages, MCPB bundles and Claude Code plugins from binaries that are
// already built.
//
// Usage: node packaging/pack.js BINARIES OUTPUT
// BINARIES has a folder for each platform, named as Node names it, such as linux-x64.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { packExtension } from "@anthropic-ai/mcpb";

import { bundleManifest, fileName, pluginFiles, SERVERS, spell } from "./manifests.js";

const repository = fileURLToPath(new URL("..", import.meta.url));
const [binaries, output] = process.argv.slice(2).map((path) => resolve(path));
const version = readFileSync(join(repository, "Cargo.toml"), "utf8").match(/^version = "(.+)"/m)?.[1] ?? "";
const platforms = readdirSync(binaries);
const staging = mkdtempSync(join(tmpdir(), "brukit-pack-"));

mkdirSync(output, { recursive: true });
try {
  const files = [...platforms.map(archive), ...platforms.map(plugin), ...Object.entries(SERVERS).map(npmPackage)];
  for (const platform of platforms) {
    files.push(await bundle("bruto-mcp", platform), await bundle("bruno-mcp", platform));
  }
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
 * @param {string} platform
 * @returns {string} the name of the archive with the plugin for Claude Code
 */
function plugin(platform) {
  const name = `brukit-claude-plugin-${version}-${platform}`;
  const folder = join(staging, name);
  Object.keys(SERVERS).forEach((server) => copyBinary(server, platform, join(folder, "bin")));
  copyFromRepository(["README.md", "LICENSE"], folder);
  for (const [path, text] of Object.entries(pluginFiles(version, platform))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return tar(name, `${name}.tar.gz`);
}

/**
 * A manifest cannot choose a binary by the processor, so each platform has bundles of its own.
 * @param {keyof typeof SERVERS} server
 * @param {string} platform
 * @returns {Promise<string>} the name of the bundle for Claude Desktop
 */
async function bundle(server, platform) {
  const file = `brukit-${server}-${version}-${platform}.mcpb`;
  const folder = join(staging, file);
  copyBinary(server, platform, join(folder, "server"));
  copyFromRepository(["LICENSE"], folder);
  writeFileSync(join(folder, "manifest.json"), bundleManifest(server, version, platform));
  if (!(await packExtension({ extensionPath: folder, outputPath: join(output, file), silent: true }))) {
    throw new Error(`${file} could not be packed; \`mcpb validate\` says what is wrong with a manifest.`);
  }
  return file;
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
  writeFileSync(join(folder, "package.json"), spell(manifest));
  return tar("package", `${name}-${version}.tgz`);
}

/**
 * @param {string} server
 * @param {string} platform
 * @param {string} folder
 * @returns {void}
 */
function copyBinary(server, platform, folder) {
  const file = fileName(server, platform);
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
