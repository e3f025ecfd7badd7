// An agent's whole job over real MCP, on a copy of examples/library: take a note from the board,
// repair the request that it is about, run it with the official Bruno CLI, and answer with that run.
//
// Usage: node examples/demo.js FOLDER_WITH_THE_BINARIES

import assert from "node:assert/strict";
import { cp, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { startApi } from "./library/server.js";

const binaries = resolve(process.argv[2] ?? "target/debug");
const scratch = await realpath(await mkdtemp(join(tmpdir(), "brukit-demo-")));
const project = join(scratch, "library");
await cp(fileURLToPath(new URL("library", import.meta.url)), project, { recursive: true });

const api = await startApi(0);
const bruto = await connect("bruto-mcp", ["--project", project]);
const bruno = await connect("bruno-mcp", ["--root", project]);
try {
  await work();
} finally {
  await Promise.all([bruto.close(), bruno.close()]);
  api.stop();
  await rm(scratch, { recursive: true, force: true });
}

/** @returns {Promise<void>} */
async function work() {
  const request = { collectionRoot: join(project, "api"), relativePath: "Books/List books.bru" };
  const options = { environment: "local", runtimeOverrides: { baseUrl: api.url }, timeoutMs: 120_000 };
  const run = async () => JSON.parse(await call(bruno, "run_request", { ...request, ...options }));

  heading("1. Take the next note from the board");
  console.log(await call(bruto, "list_notes", {}));
  console.log(await call(bruto, "claim_note", { agent: "demo", resume: true }));

  heading("2. Read the request, and run it to see what is wrong");
  const { item, revision } = JSON.parse(await call(bruno, "get_request", request));
  console.log(`${item.request.method} ${item.request.url}, revision ${revision.slice(0, 12)}…`);
  const before = await run();
  console.log(JSON.stringify(before.results, null, 2));
  assert.equal(before.status, "failed");

  heading("3. Add the header that the API asks for");
  const patch = { request: { headers: { "X-Branch": "north" } } };
  console.log(JSON.parse(await call(bruno, "update_request", { ...request, expectedRevision: revision, patch })).diff);

  heading("4. Run it again");
  const after = await run();
  console.log(after.status, JSON.stringify(after.summary));
  assert.equal(after.status, "passed");

  heading("5. Answer the note, with the receipt of that run as evidence");
  const response = "The API now needs an `X-Branch` header. I added it for the north branch.";
  const files = [`api/${request.relativePath}`];
  console.log(await call(bruto, "answer_note", { id: "c4d92f", response, files, runs: [after.runId], agent: "demo" }));
  const note = await call(bruto, "get_note", { id: "c4d92f" });
  console.log(note);
  assert.ok(note.includes(`Evidence from the log:\n- Run ${after.runId}: passed\n`));

  heading("Done. All of this happened on a temporary copy of examples/library.");
}

/**
 * @param {string} name
 * @param {string[]} args
 * @returns {Promise<Client>}
 */
async function connect(name, args) {
  const client = new Client({ name: "brukit-demo", version: "1.0" });
  const env = {
    BRUKIT_STATE_DIR: join(scratch, "state"),
    BRUNO_CLI_PATH: fileURLToPath(new URL("../node_modules/@usebruno/cli/bin/bru.js", import.meta.url)),
    BRUNO_MCP_NODE_PATH: process.execPath,
  };
  await client.connect(new StdioClientTransport({ command: join(binaries, name), args, env }));
  return client;
}

/**
 * @param {Client} client
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<string>} the text of the result
 */
async function call(client, name, args) {
  console.log(`\n→ ${name}`);
  const result = await client.callTool({ name, arguments: args }, undefined, { timeout: 150_000 });
  const [{ text }] = /** @type {{ text: string }[]} */ (result.content);
  assert.ok(!result.isError, text);
  return text;
}

/**
 * @param {string} text
 * @returns {void}
 */
function heading(text) {
  console.log(`\n== ${text}`);
}
