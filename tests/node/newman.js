// Runs a Postman collection with Postman's own runner.
//
// stdin:  the options of `newman.run`, with the paths of files
// stdout: [[request, test, passed]], in the order of the run

import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';

import newman from 'newman';

const { run } = await promisify(newman.run)(await json(process.stdin));
const verdicts = run.executions.flatMap(({ item, assertions }) =>
  (assertions ?? []).map(({ assertion, error }) => [item.name, assertion, !error]),
);
// A request that a script sends repeats the execution of its item.
const distinct = new Set(verdicts.map((verdict) => JSON.stringify(verdict)));
// newman can leave a connection open, which would keep the process alive.
process.stdout.write(`[${[...distinct]}]`, () => process.exit());
