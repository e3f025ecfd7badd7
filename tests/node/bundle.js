// Unpacks an MCPB bundle and prints the entry that it gives for the user's answers, with the makers' own library.

import { readFileSync } from "node:fs";
import { join, sep } from "node:path";

import { getMcpConfigForManifest, unpackExtension } from "@anthropic-ai/mcpb";

const { bundle, folder, answers } = JSON.parse(readFileSync(0, "utf8"));
await unpackExtension({ mcpbPath: bundle, outputDir: folder, silent: true });
const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
const options = { manifest, extensionPath: folder, systemDirs: {}, userConfig: answers, pathSeparator: sep };
console.log(JSON.stringify(await getMcpConfigForManifest(options)));
