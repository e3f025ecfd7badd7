// What Claude Desktop and Claude Code are told about the servers that a package holds.

export const SERVERS = {
  "bruto-mcp": "MCP server that lets AI agents read, claim and answer the notes of a Bruto board",
  "bruno-mcp": "MCP server that lets AI agents explore, edit and run Bruno API collections",
};

const AUTHOR = { name: "brukit" };

/** What Claude Desktop asks the user for, since it starts a server outside any project. */
const QUESTIONS = {
  "bruto-mcp": {
    flag: "--project",
    title: "Project",
    description: "The folder that has the Bruto board, or is to get one",
    readOnly: "BRUTO_READ_ONLY",
  },
  "bruno-mcp": {
    flag: "--root",
    title: "Collections",
    description: "The folder below which the server may use Bruno collections",
    readOnly: "BRUNO_MCP_READ_ONLY",
  },
};

/**
 * @param {keyof typeof SERVERS} server
 * @param {string} version
 * @param {string} platform
 * @returns {string} the `manifest.json` of an MCPB bundle with that binary in `server/`
 */
export function bundleManifest(server, version, platform) {
  const { flag, title, description, readOnly } = QUESTIONS[server];
  const program = `server/${fileName(server, platform)}`;
  return spell({
    manifest_version: "0.3",
    name: `brukit-${server}`,
    display_name: server,
    version,
    description: SERVERS[server],
    author: AUTHOR,
    license: "MIT",
    server: {
      type: "binary",
      entry_point: program,
      mcp_config: {
        command: `\${__dirname}/${program}`,
        args: [flag, "${user_config.folder}"],
        env: { [readOnly]: "${user_config.read_only}" },
      },
    },
    tools_generated: true,
    prompts_generated: true,
    compatibility: { platforms: [platform.split("-")[0]] },
    user_config: {
      folder: { type: "directory", title, description, required: true },
      read_only: { type: "boolean", title: "Read only", description: "Offer only the tools that change nothing", default: false },
    },
  });
}

/**
 * The plugin is its own marketplace, so that it can be installed from its folder.
 * @param {string} version
 * @param {string} platform
 * @returns {Record<string, string>} the files of a Claude Code plugin with both binaries in `bin/`, by their paths
 */
export function pluginFiles(version, platform) {
  const description = "Bruto task boards and Bruno API collections, as MCP servers";
  const command = (/** @type {string} */ server) => `\${CLAUDE_PLUGIN_ROOT}/bin/${fileName(server, platform)}`;
  const mcpServers = {
    bruto: { command: command("bruto-mcp") },
    bruno: { command: command("bruno-mcp"), args: ["--root", "${CLAUDE_PROJECT_DIR}"] },
  };
  const plugins = [{ name: "brukit", source: "./", description }];
  return {
    ".claude-plugin/plugin.json": spell({ name: "brukit", version, description, author: AUTHOR, license: "MIT" }),
    ".claude-plugin/marketplace.json": spell({ name: "brukit", description, owner: AUTHOR, plugins }),
    ".mcp.json": spell({ mcpServers }),
  };
}

/**
 * @param {string} server
 * @param {string} platform
 * @returns {string} the name of its binary
 */
export function fileName(server, platform) {
  return platform.startsWith("win32") ? `${server}.exe` : server;
}

/**
 * @param {object} manifest
 * @returns {string}
 */
export function spell(manifest) {
  return `${JSON.stringify(manifest, null, 2)}\n`;
}
