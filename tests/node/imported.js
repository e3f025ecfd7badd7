// What Bruno and another validator than ours make of an imported collection.
//
// stdin:  {"root": the collection, "format": "bru" | "yml", "spec": the description}
// stdout: {"operations": those in the description, "requests": those read, "bodies": those validated,
//          "faults": a sentence for each thing that is wrong}

import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath, pathToFileURL } from 'node:url';

import filestore from '@usebruno/filestore';
import Ajv from 'ajv/dist/2020.js';
import yaml from 'js-yaml';

import { refusal } from './desktop.js';

const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace', 'query'];

const { root, format, spec } = await json(process.stdin);
// The library reports failures on the console as well as by throwing.
console.log = console.error = console.warn = () => {};

const load = (file) => (file.endsWith('.json') ? JSON.parse : yaml.load)(readFileSync(file, 'utf8'));
const description = load(spec);
const ajv = new Ajv({
  strict: false,
  validateSchema: false,
  validateFormats: false,
  unicodeRegExp: false,
  code: { optimize: false },
  loadSchema: async (url) => forAjv(load(fileURLToPath(url))),
});
ajv.addSchema(forAjv(load(spec)), pathToFileURL(spec).href);

const result = { operations: 0, requests: 0, bodies: 0, faults: [] };
const items = new Map();
for (const file of readdirSync(root, { recursive: true }).filter((name) => name.endsWith(`.${format}`))) {
  try {
    await read(file.replaceAll(path.sep, '/'));
  } catch (error) {
    result.faults.push(`${file}: ${error.message}`);
  }
}

const [{ operations: records }] = JSON.parse(readFileSync(path.join(root, 'brukit-openapi.lock'), 'utf8')).imports;
for (const [template, item] of Object.entries(description.paths ?? {})) {
  for (const method of METHODS.filter((name) => item[name])) {
    const label = `${method.toUpperCase()} ${template}`;
    const request = items.get(records[label]?.requests[0])?.request;
    result.operations += 1;
    if (request?.method.toLowerCase() !== method) result.faults.push(`${label} has no request`);
    else await checkBody(label, request, ['paths', template, method]);
  }
}
process.stdout.write(JSON.stringify(result));

async function read(file) {
  const [text, stem] = [readFileSync(path.join(root, file), 'utf8'), path.basename(file, `.${format}`)];
  const [kind, parse] = readerOf(stem);
  const parsed = await parse(text, { format });
  const refused = await refusal(kind, parsed);
  if (refused) throw new Error(refused);
  if (kind !== 'request') return;
  items.set(file, parsed);
  result.requests += 1;
}

function readerOf(stem) {
  if (stem === 'folder') return ['folder', filestore.parseFolder];
  if (['collection', 'opencollection'].includes(stem)) return ['collection', filestore.parseCollection];
  return ['request', filestore.parseRequest];
}

async function checkBody(label, request, steps) {
  const at = (way) => way.reduce((value, step) => value?.[step], description);
  const stepsOf = (way) => at(way)?.$ref?.split('/').slice(1) ?? way;
  const body = stepsOf([...steps, 'requestBody']);
  const type = Object.keys(at(body)?.content ?? {})[0];
  const index = at(steps).parameters?.findIndex((parameter) => parameter.in === 'body') ?? -1;
  const place = type?.endsWith('json') ? [...body, 'content', type, 'schema'] : [...steps, 'parameters', index, 'schema'];
  if (!at(place)) return;
  if (request.body.mode !== 'json') {
    if (type) result.faults.push(`${label} has no JSON body`);
    return;
  }
  const pointer = place.map((step) => encodeURIComponent(String(step).replaceAll('~', '~0').replaceAll('/', '~1')));
  const validate = await ajv.compileAsync({ $ref: `${pathToFileURL(spec).href}#/${pointer.join('/')}` });
  result.bodies += 1;
  if (validate(JSON.parse(request.body.json))) return;
  // A variable stands where only the user has the value.
  const errors = validate.errors.filter(({ instancePath }) => {
    const value = instancePath.split('/').slice(1).reduce((it, step) => it?.[step], JSON.parse(request.body.json));
    return !/^\{\{\w+\}\}$/.test(value);
  });
  if (errors.length > 0) result.faults.push(`${label}: ${ajv.errorsText(errors)}`);
}

// Ajv knows `nullable` only beside a type, refuses an empty `enum`, and takes an `id` in an example for a keyword.
function forAjv(value, key) {
  if (Array.isArray(value)) return value.map((element) => forAjv(element));
  if (!value || typeof value !== 'object') return value;
  const entries = Object.entries(value).filter(([name]) => key === 'properties' || !/^(examples?|x-.*)$/.test(name));
  const { nullable, ...rest } = Object.fromEntries(entries.map(([name, member]) => [name, forAjv(member, name)]));
  if (rest.enum?.length === 0) delete rest.enum;
  if (key === 'properties') return nullable === undefined ? rest : { nullable, ...rest };
  return nullable === true ? { anyOf: [{ type: 'null' }, rest] } : rest;
}
