// Drives a server with each official TypeScript client, and prints what each one saw.
// Input on stdin: {command, args, calls: [{name, arguments}]}, and optionally roots: [folder].

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Transport2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const { command, args, calls, roots } = JSON.parse(readFileSync(0, "utf8"));
const clients = {
  "sdk-1": [Client1, Transport1, {}],
  "client-2": [Client2, Transport2, {}],
  "client-2-modern": [Client2, Transport2, { versionNegotiation: { mode: { pin: "2026-07-28" } } }],
};

const seen = {};
for (const [name, [Client, Transport, options]] of Object.entries(clients)) {
  const client = new Client({ name, version: "9.9" }, { ...options, capabilities: roots ? { roots: {} } : {} });
  if (roots) {
    const request = Client === Client1 ? ListRootsRequestSchema : "roots/list";
    client.setRequestHandler(request, () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) }));
  }
  await client.connect(new Transport({ command, args, env: process.env }));
  const { tools } = await client.listTools();
  const prompts = [];
  for (const prompt of (await client.listPrompts()).prompts) {
    const required = prompt.arguments.filter((argument) => argument.required).map(({ name }) => [name, "x"]);
    prompts.push(await client.getPrompt({ name: prompt.name, arguments: Object.fromEntries(required) }));
  }
  const resources = [];
  if (client.getServerCapabilities().resources) {
    for (const { uri } of (await client.listResources()).resources) {
      resources.push(await client.readResource({ uri }));
    }
  }
  const results = [];
  for (const call of calls) {
    results.push(await client.callTool(JSON.parse(JSON.stringify(call).replaceAll("$CLIENT", name))));
  }
  seen[name] = { revision: client.getNegotiatedProtocolVersion?.(), tools: tools.length, prompts, resources, results };
  await client.close();
}
console.log(JSON.stringify(seen));
