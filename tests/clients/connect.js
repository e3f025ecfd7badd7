// Asks each real client which servers it is connected to, after each way of installing ours.
//
// Usage: node tests/clients/connect.js FOLDER_WITH_THE_CLIENTS FOLDER_WITH_THE_BINARIES

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";

const [clients, binaries] = process.argv.slice(2).map((path) => resolve(path));
const SERVERS = ["bruno", "bruto"];

/** The names of the servers that each client has started and shaken hands with. */
const CONNECTED = {
  "Claude Code": (user) => names(user.run("claude", "mcp", "list"), /^(?:plugin:brukit:)?(\w+): .* - ✔ Connected/gm),
  Codex: connectedToCodex,
  "Gemini CLI": (user) => names(user.run("gemini", "mcp", "list"), /✓ (\w+): .* - Connected/g),
  opencode: (user) => names(user.run("opencode", "mcp", "list"), /✓ (\w+) connected/g),
};

await asNewUser("install --all", async (user) => {
  user.trust(user.project);
  install(user, "--all");
  await expectAll(user, SERVERS);
  SERVERS.forEach((server) => user.run(join(binaries, `${server}-mcp`), "uninstall", "--all"));
  await expectAll(user, []);
});

await asNewUser("install --all --portable, in another checkout", async (user) => {
  user.env.PATH += delimiter + binaries;
  install(user, "--all", "--portable");
  const checkout = join(user.home, "checkout");
  renameSync(user.project, checkout);
  user.project = checkout;
  user.trust(checkout);
  await expectAll(user, SERVERS);
});

await asNewUser("the Claude Code plugin", (user) => {
  const platform = join(user.home, "binaries", `${process.platform}-${process.arch}`);
  SERVERS.forEach((server) => cpSync(join(binaries, `${server}-mcp`), join(platform, `${server}-mcp`)));
  user.run("strip", ...readdirSync(platform).map((file) => join(platform, file)));
  user.run("node", fileURLToPath(new URL("../../packaging/pack.js", import.meta.url)), dirname(platform), user.home);
  const archive = join(user.home, readdirSync(user.home).find((file) => file.startsWith("brukit-claude-plugin")));
  user.run("tar", "-xzf", archive, "-C", user.home);
  user.trust(user.project);
  user.run("claude", "plugin", "marketplace", "add", archive.replace(/\.tar\.gz$/, ""));
  user.run("claude", "plugin", "install", "brukit@brukit");
  assert.ok(user.run("claude", "mcp", "list").includes(`--root ${user.project}`));
  assert.deepEqual(CONNECTED["Claude Code"](user), SERVERS);
  console.log(`  Claude Code is connected to: ${SERVERS.join(", ")}`);
});

function install(user, ...flags) {
  user.run(join(binaries, "bruto-mcp"), "install", ...flags, "--project", ".");
  user.run(join(binaries, "bruno-mcp"), "install", ...flags, "--root", ".");
}

async function expectAll(user, expected) {
  for (const [client, connected] of Object.entries(CONNECTED)) {
    assert.deepEqual(await connected(user), expected, client);
    console.log(`  ${client} is connected to: ${expected.join(", ") || "nothing, after uninstall"}`);
  }
}

async function asNewUser(title, work) {
  console.log(title);
  const home = realpathSync(mkdtempSync(join(tmpdir(), "brukit-clients-")));
  const PATH = [clients, dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter);
  const user = {
    home,
    project: join(home, "project"),
    env: { HOME: home, PATH, DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/no-bus` },
    run(program, ...words) {
      const done = spawnSync(program, words, { cwd: user.project, env: user.env, encoding: "utf8", timeout: 120_000 });
      assert.equal(done.status, 0, `${program} ${words.join(" ")}\n${done.error ?? done.stdout + done.stderr}`);
      return stripVTControlCharacters(done.stdout + done.stderr);
    },
    /** What the clients save when their user trusts a folder, and approves its servers. */
    trust(folder) {
      const approved = { hasTrustDialogAccepted: true, enabledMcpjsonServers: SERVERS };
      save(join(home, ".claude.json"), JSON.stringify({ projects: { [folder]: approved } }));
      save(join(home, ".gemini/trustedFolders.json"), JSON.stringify({ [folder]: "TRUST_FOLDER" }));
      save(join(home, ".codex/config.toml"), `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`);
    },
  };
  mkdirSync(user.project);
  try {
    await work(user);
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** `codex mcp list` starts nothing, so this asks the app server that Codex's own interfaces use. */
async function connectedToCodex(user) {
  const codex = spawn("codex", ["app-server"], { cwd: user.project, env: user.env, stdio: ["pipe", "pipe", "ignore"], timeout: 120_000 });
  const lines = createInterface({ input: codex.stdout })[Symbol.asyncIterator]();
  const ask = async (method, params) => {
    codex.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
    for (;;) {
      const message = JSON.parse((await lines.next()).value);
      if (message.id === method) return message.result ?? assert.fail(JSON.stringify(message));
    }
  };
  try {
    await ask("initialize", { clientInfo: { name: "brukit-tests", version: "1" } });
    const { thread } = await ask("thread/start", { cwd: user.project, ephemeral: true });
    const { data } = await ask("mcpServerStatus/list", { threadId: thread.id });
    return data.filter((server) => Object.keys(server.tools).length > 0).map((server) => server.name).sort();
  } finally {
    codex.kill();
  }
}

function names(listing, pattern) {
  return [...listing.matchAll(pattern)].map(([, name]) => name).sort();
}

function save(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
