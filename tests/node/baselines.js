// Times one piece of work inside Node, without Node's own start or the loading of modules.
// Input on stdin: {work, path, format, rounds}. Prints the milliseconds of each round.

import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const { work, path, format, rounds } = JSON.parse(readFileSync(0, "utf8"));
const filestore = work === "parse-requests" && createRequire(import.meta.url)("@usebruno/filestore");
const requests = format && readdirSync(path, { recursive: true }).filter((name) => /Request \d+\.\w+$/.test(name));

const works = {
  async "parse-requests"() {
    for (const name of requests) await filestore.parseRequest(readFileSync(join(path, name), "utf8"), { format });
  },
  "stat-requests"() {
    for (const name of requests) statSync(`${path}/${name}`);
  },
  "read-board"() {
    JSON.parse(readFileSync(path, "utf8"));
  },
  "rewrite-board"() {
    const board = JSON.parse(readFileSync(path, "utf8"));
    board.notes[7].aiResponse = `Done at ${performance.now()}`;
    writeFileSync(`${path}.tmp`, `${JSON.stringify(board, null, 2)}\n`);
    renameSync(`${path}.tmp`, path);
  },
};

const times = [];
for (let round = 0; round < rounds; round++) {
  const started = performance.now();
  await works[work]();
  times.push(performance.now() - started);
}
console.log(JSON.stringify(times));
