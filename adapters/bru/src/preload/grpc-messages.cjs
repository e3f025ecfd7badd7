// Checks the messages of a gRPC request against their type. Bruno's client would drop a misspelt field, and
// send zero for a value of the wrong type. Also puts what it receives into plain JSON.
'use strict';

const { createRequire } = require('node:module');
const { cut } = require('./results.cjs');
const { parseExactly } = require('./transcript.cjs');

/** @typedef {{hasMapsAsLists: boolean}} Codec By reflection, the client takes a map as a list of keys and values. */

/** @param {string[]} texts @returns {unknown[]} */
function parseMessages(texts) {
  return texts.map((text, index) => {
    try {
      return parseExactly(text.trim() || '{}');
    } catch (/** @type {any} */ error) {
      // The rest of the parser's message is a cut quotation, which may hold a part of a secret.
      const place = / at position \d+/.exec(error.message) ?? '';
      throw new Error(`It was not sent, because message ${index + 1} is not JSON${place} once its variables are filled in.`);
    }
  });
}

/**
 * @param {any} type
 * @param {unknown[]} messages
 * @param {Codec} codec
 * @returns {string[]} The messages as the client needs them.
 */
function checkMessages(type, messages, codec) {
  return messages.map((message, index) => {
    try {
      return JSON.stringify(checkMessage(type, message, '', codec));
    } catch (/** @type {any} */ error) {
      throw new Error(`It was not sent, because in message ${index + 1}, ${error.message}`);
    }
  });
}

/** @param {NodeRequire} cli @param {any} method @returns {{request: any, response: any}} Each a `Type` of protobufjs. */
function typesOf(cli, method) {
  const ofLoader = createRequire(createRequire(cli.resolve('@usebruno/requests')).resolve('@grpc/proto-loader'));
  const { FileDescriptorProto } = ofLoader('protobufjs/ext/descriptor');
  const file = method.requestType.fileDescriptorProtos.map((/** @type {Buffer} */ bytes) => FileDescriptorProto.decode(bytes));
  const [, service, name] = method.path.split('/');
  const found = ofLoader('protobufjs').Root.fromDescriptor({ file }).resolveAll().lookupService(service).methods[name];
  return { request: found.resolvedRequestType, response: found.resolvedResponseType };
}

/**
 * A received value without what JSON would garble: bytes, numbers that are not finite, and the 64-bit keys of maps.
 * @param {any} type Its message type, if that is known.
 * @param {any} value
 * @returns {unknown}
 */
function readable(type, value) {
  if (Buffer.isBuffer(value)) return value.toString('base64');
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  if (Array.isArray(value)) return value.map((element) => readable(type, element));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => {
    const field = type?.fields?.[name];
    if (!field || !isMap(field) || !isObject(member)) return [name, readable(field?.resolvedType, member)];
    const { key, value: inner } = field.resolvedType.fields;
    const entries = Object.entries(member).map(([text, it]) => [readableKey(key.type, text), readable(inner.resolvedType, it)]);
    return [name, Object.fromEntries(entries)];
  }));
}

/** protobufjs spells a 64-bit key as its eight bytes. @param {string} type @param {string} text */
function readableKey(type, text) {
  if (!type.endsWith('64') || text.length !== 8 || /^-?\d+$/.test(text)) return text;
  const bytes = Buffer.from(text, 'latin1');
  return String(isUnsigned(type) ? bytes.readBigUInt64LE() : bytes.readBigInt64LE());
}

/** A descriptor has a map as a list of entries. @param {any} field */
function isMap({ repeated, resolvedType }) {
  return Boolean(repeated && resolvedType?.options?.map_entry) && Object.keys(resolvedType.fields).join() === 'key,value';
}

/** @param {string} type */
function isUnsigned(type) {
  return /^(uint|fixed)/.test(type);
}

/** @param {any} type @param {any} value @param {string} place @param {Codec} codec @returns {object} */
function checkMessage(type, value, place, codec) {
  const [typeName, names] = [type.fullName.slice(1), cut(Object.keys(type.fields).join(', '), 400) || 'none'];
  if (!isObject(value)) throw mismatch(place, `an object with the fields of ${typeName}: ${names}`);
  if (typeName === 'google.protobuf.Any' && '@type' in value) {
    const { '@type': url, ...rest } = value;
    const packed = type.root.lookup(String(url).split('/').at(-1));
    if (!packed?.fields) throw mismatch(`${place}.@type`, 'a message type that the service knows');
    return { '@type': url, ...checkMessage(packed, rest, place, codec) };
  }
  /** @type {Record<string, unknown>} */
  const checked = {};
  for (const [name, member] of Object.entries(value)) {
    const inner = place ? `${place}.${name}` : name;
    // A response names the chosen member of each oneof, and may have been copied.
    if (Object.hasOwn(type.oneofs ?? {}, name)) continue;
    if (!Object.hasOwn(type.fields, name)) throw new Error(`"${inner}" is no field of ${typeName}. Its fields: ${names}.`);
    if (member === null) continue;
    const field = type.fields[name];
    const rival = field.partOf?.oneof.find((/** @type {string} */ other) => Object.hasOwn(checked, other));
    if (rival) throw new Error(`"${inner}" and "${rival}" are of one oneof. Give only one of them.`);
    checked[name] = checkField(field, member, inner, codec);
  }
  return checked;
}

/** @param {any} field @param {any} value @param {string} place @param {Codec} codec */
function checkField(field, value, place, codec) {
  if (!field.repeated) return checkValue(field, value, place, codec);
  if (!isMap(field)) {
    if (!Array.isArray(value)) throw mismatch(place, 'a list');
    return value.map((element, index) => checkValue(field, element, `${place}[${index}]`, codec));
  }
  if (typeof value !== 'object') throw mismatch(place, 'an object, since it is a map');
  const entry = field.resolvedType;
  const hasFlagKeys = entry.fields.key.type === 'bool';
  const keyOf = (/** @type {string} */ key) => (hasFlagKeys && ['true', 'false'].includes(key) ? key === 'true' : key);
  const given = Array.isArray(value) ? value : Object.entries(value).map(([key, member]) => ({ key: keyOf(key), value: member }));
  /** @type {any[]} */
  const entries = given.map((pair) => checkMessage(entry, pair, `${place}[${JSON.stringify(pair?.key)}]`, codec));
  if (codec.hasMapsAsLists) return entries;
  // The client would take the key "false" for true.
  return Object.fromEntries(entries.map((pair) => [pair.key === false ? '' : pair.key, pair.value]));
}

/** @param {any} field @param {any} value @param {string} place @param {Codec} codec */
function checkValue({ type, resolvedType }, value, place, codec) {
  if (resolvedType?.fields) return checkMessage(resolvedType, value, place, codec);
  const wanted = resolvedType ? wantedOfEnum(resolvedType, value) : wantedOfScalar(type, value);
  if (wanted) throw mismatch(place, wanted);
  return value;
}

/** @param {{values: object}} type @param {unknown} value @returns {string | undefined} What it should be, if it is not. */
function wantedOfEnum({ values }, value) {
  const fits = Number.isInteger(value) || (typeof value === 'string' && Object.hasOwn(values, value));
  return fits ? undefined : `one of ${cut(Object.keys(values).join(', '), 400)}`;
}

/** @param {string} type @param {unknown} value @returns {string | undefined} What it should be, if it is not. */
function wantedOfScalar(type, value) {
  const text = typeof value === 'object' ? undefined : String(value);
  switch (type) {
    case 'string':
      return text === undefined ? 'a string' : undefined;
    case 'bool':
      return typeof value === 'boolean' ? undefined : 'true or false';
    case 'bytes':
      return Array.isArray(value) || (typeof value === 'string' && /^[A-Za-z\d+/]*={0,2}$/.test(value)) ? undefined : 'Base64';
    case 'float':
    case 'double':
      return text === 'NaN' || (text?.trim() && !Number.isNaN(Number(text))) ? undefined : 'a number';
    default: {
      const [bits, wrap] = [Number(type.slice(-2)), isUnsigned(type) ? BigInt.asUintN : BigInt.asIntN];
      const fits = text && /^-?\d{1,20}$/.test(text) && wrap(bits, BigInt(text)) === BigInt(text);
      return fits ? undefined : `a whole number that fits into ${type}`;
    }
  }
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** @param {string} place @param {string} wanted */
function mismatch(place, wanted) {
  return new Error(`${place ? `"${place}"` : 'the whole'} must be ${wanted}.`);
}

module.exports = { checkMessages, parseMessages, readable, typesOf };
