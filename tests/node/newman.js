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
process.stdout.write(`[${[...new Set(verdicts.map((verdict) => JSON.stringify(verdict)))]}]`);
