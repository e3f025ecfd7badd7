// The library's API. `node server.js` serves it on the port that the local environment expects.

import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

const SHELVES = new Map([["north", [{ title: "Middlemarch" }, { title: "Moby-Dick" }]]]);

/**
 * Starts the API on loopback.
 * @param {number} port 0 for any free one
 * @returns {Promise<{ url: string, stop: () => void }>}
 */
export async function startApi(port) {
  const server = createServer((request, response) => {
    if (request.url === "/returns") {
      // Server-sent events that never end.
      response.writeHead(200, { "Content-Type": "text/event-stream" });
      const timer = setInterval(() => response.write('event: returned\ndata: {"title": "Moby-Dick"}\n\n'), 200);
      response.on("close", () => clearInterval(timer));
      return;
    }
    const books = SHELVES.get(String(request.headers["x-branch"]));
    response.writeHead(books ? 200 : 422, { "Content-Type": "application/json" });
    response.end(JSON.stringify(books ? { books } : { reason: "The X-Branch header must name a branch." }));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${address.port}`, stop: () => server.close() };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log((await startApi(4780)).url);
}
