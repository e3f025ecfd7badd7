// Bruno's own reader and writer, for many files at once.
//
// stdin:  {"package": "filestore-3.4" (optional), "rewrite": true (optional), "desktop": true (optional),
//          "files": [{"format": "bru" | "yml", "kind": "request" | "folder" | "collection" | "environment", "text"}]}
// stdout: for each file {"model"}, or {"error"} if Bruno refuses it. The model has no ids and no empty
//         members. With "rewrite", a request also has the "text" that Bruno would save for it.
//         With "desktop", a file that Desktop's schema refuses also has the "refusal".

import { createRequire } from 'node:module';
import { json } from 'node:stream/consumers';

import { refusal } from './desktop.js';

const input = await json(process.stdin);
const filestore = createRequire(import.meta.url)(input.package ?? '@usebruno/filestore');
const parsers = {
  request: filestore.parseRequest,
  folder: filestore.parseFolder,
  collection: filestore.parseCollection,
  environment: filestore.parseEnvironment,
};

// The library reports failures on the console as well as by throwing.
console.log = console.error = console.warn = () => {};

const answers = [];
for (const file of input.files) {
  answers.push(await answer(file));
}
process.stdout.write(JSON.stringify(answers));

async function answer({ format, kind, text }) {
  try {
    const parsed = await parsers[kind](text, { format });
    const whole = parsed.brunoConfig ? { ...parsed.collectionRoot, config: parsed.brunoConfig } : parsed;
    const reading = { model: prune(JSON.parse(JSON.stringify(whole))) };
    if (input.desktop) reading.refusal = await refusal(kind, parsed);
    if (input.rewrite) reading.text = await filestore.stringifyRequest(parsed, { format });
    return reading;
  } catch (error) {
    return { error: String(error?.message ?? error) };
  }
}

// The inside of a row's value is the user's data, and stays as it is.
function prune(value) {
  if (Array.isArray(value)) return value.map(prune);
  if (value === null || typeof value !== 'object') return value;
  const members = Object.entries(value)
    .filter(([name]) => name !== 'uid' && name !== 'itemUid')
    .map(([name, member]) => [name, name === 'value' ? member : prune(member)]);
  const isTypedList = (name) => name === 'value' && value.dataType === 'object' && Array.isArray(value.value);
  return Object.fromEntries(members.filter(([name, member]) => !isEmpty(member) || isTypedList(name)));
}

function isEmpty(value) {
  return value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
}
