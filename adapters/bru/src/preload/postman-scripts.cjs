// What the converter gets wrong in a script or leaves undone, found with the converter's own parser.
'use strict';

/** @typedef {any} Shift `jscodeshift`, which has no types here. @typedef {any} Path One of its paths to a node. */

/** The converter turns this word into `pm` everywhere, also in a URL. Unless a method follows, it travels disguised. */
const WORD = /\bpostman\b(?!\s*\.\s*\w+\s*\()/g;
const DISGUISE = 'postman_kept_by_brukit';

/** The translation calls these, so a script's own variable must not hide one. */
const TAKEN = ['bru', 'req', 'res', 'test', 'expect'];
const OTHER_GLOBALS = 'require assert tv4 axios moment uuid nanoid jwt Ajv arguments'.split(' ');

/** Where `pm.variables` looks, in order. The converter looks only in the first. */
const GETTERS = ['getVar', 'runner.iterationData?.get', 'getFolderVar', 'getEnvVar', 'getCollectionVar', 'getGlobalEnvVar'];
const anyScope = (/** @type {string} */ name) => GETTERS.map((getter) => `bru.${getter}(${name})`).join(' ?? ');
const HELPER = `function getAnyVar(name) {\n  return ${anyScope('name')};\n}`;

/** The converter would put quotes around a body that is no JSON, and parse one that is. */
const RESPONSE_TEXT = "String(typeof res.getBody() === 'string' ? res.getBody() : JSON.stringify(res.getBody()))";
const REQUEST_TEXT = "String(req.getBody({ raw: true }) ?? '')";

/** Bruno's own methods for the parts of a URL give nothing while it starts with a variable. */
const ORIGIN = /^(?:\w+:\/\/)?[^/?]*\/?/;

/** @type {Record<string, string>} Calls without arguments, and members that are read. */
const REPLACEMENTS = {
  'pm.response.text()': RESPONSE_TEXT,
  'pm.request.body.toString()': REQUEST_TEXT,
  'pm.request.body.raw': REQUEST_TEXT,
  'pm.request.url.getHost()': `req.getUrl().match(${/^(?:\w+:\/\/)?([^/?:]*)/})[1]`,
  'pm.request.url.getPath()': `req.getUrl().replace(${ORIGIN}, '/').split('?')[0]`,
  'pm.request.url.getPathWithQuery()': `req.getUrl().replace(${ORIGIN}, '/')`,
  'pm.request.url.getQueryString()': `req.getUrl().replace(${/^[^?]*\??/}, '')`,
  'pm.response.to.be.ok': 'pm.expect(pm.response.code).to.equal(200)',
  'pm.response.to.not.be.ok': 'pm.expect(pm.response.code).to.not.equal(200)',
  'pm.response.to.be.not.ok': 'pm.expect(pm.response.code).to.not.equal(200)',
};

/** Postman has objects there, and Bruno plain values. */
const UNTRANSLATABLE = /^(pm\.)?request\.(body|url\.(?!(toString|variables)$)\w+)/;

/** What is translated, and then differs in ways that no rewriting can mend. */
const CAVEATS = {
  'pm.sendRequest': 'In Bruno, a request that a script sends has no cookies, and a status from 400 on is its error.',
  'pm.response.text': 'Bruno gives a script a JSON response only parsed, so its text has other spaces and rounded numbers.',
};

/**
 * @typedef {object} Repaired
 * @property {string} code For the converter.
 * @property {Set<string>} unsupported What will not work, in the script's own words.
 * @property {string[]} caveats
 */

/** @param {Shift} j @param {string} original @returns {Repaired} */
function repair(j, original) {
  const code = original.replace(WORD, DISGUISE);
  const caveats = Object.entries(CAVEATS).flatMap(([call, caveat]) => (code.includes(call) ? [caveat] : []));
  const [tree, unsupported] = [parse(j, code), new Set()];
  if (!tree) return { code, unsupported, caveats };

  for (const path of variables(j, tree)) {
    if (TAKEN.includes(path.node.name)) rename(j, path, `${path.node.name}_`);
    if (path.node.name === 'responseBody' && !path.scope.lookup('responseBody')) repairResponseBody(j, path);
  }
  // From the inside out, since a replacement takes the text of its arguments.
  for (const path of tree.find(j.MemberExpression).paths().reverse()) {
    const name = dotted(path.node);
    const call = path.name === 'callee' ? path.parent : undefined;
    const replacement = call ? forCall(j, name, call) : isAssigned(path) ? undefined : REPLACEMENTS[name];
    if (replacement) j(call ?? path).replaceWith(j.identifier(replacement));
    if (name === 'pm.sendRequest' && hasMember(call?.node.arguments[0], 'auth')) unsupported.add('auth in pm.sendRequest');
  }
  for (const path of tree.find(j.MemberExpression).paths()) {
    const name = dotted(path.node);
    if (path.name !== 'object' && UNTRANSLATABLE.test(name) && !path.scope.lookup('request')) unsupported.add(name);
    if (name === 'pm.response.to.have.body') unsupported.add(`${name} without a text`);
  }
  const repaired = tree.toSource();
  return { code: repaired.includes('getAnyVar(') ? `${repaired}\n\n${HELPER}` : repaired, unsupported, caveats };
}

/** @param {Shift} j @param {string} name @param {Path} call @returns {string | undefined} */
function forCall(j, name, call) {
  const [first] = call.node.arguments;
  if (!first) return REPLACEMENTS[`${name}()`];
  const [argument, isText] = [j(first).toSource(), typeof first.value === 'string'];
  // brukit can follow a name that is spelled out in a call of `bru`. But a line must not start with a bracket.
  const value = isText && !startsStatement(call) ? `(${anyScope(argument)})` : `getAnyVar(${argument})`;
  switch (name) {
    case 'pm.variables.get':
      return value;
    case 'pm.variables.has':
      return `Boolean(${value} !== undefined)`;
    case 'pm.response.to.have.status':
      return isText ? `pm.expect(pm.response.status).to.equal(${argument})` : undefined;
    case 'pm.response.to.have.body':
      return isText ? `pm.expect(${RESPONSE_TEXT}).to.equal(${argument})` : undefined;
    case 'pm.request.headers.add':
    case 'pm.request.headers.upsert': {
      const [, key, text] = (isText && /^([^:]*):(.*)$/.exec(first.value)) || [];
      return key && `req.setHeader(${JSON.stringify(key.trim())}, ${JSON.stringify(text.trim())})`;
    }
    default:
      return undefined;
  }
}

/** It is text in Postman. The converter is right only where it is parsed at once. @param {Shift} j @param {Path} path */
function repairResponseBody(j, path) {
  const parent = path.parent.node;
  if (dotted(parent.callee) === 'JSON.parse' || parent.shorthand || isAssigned(path)) return;
  if (dotted(parent) === 'responseBody.has') parent.property.name = 'includes';
  j(path).replaceWith(j.identifier(RESPONSE_TEXT));
}

/**
 * The translation as it is saved, and the names in it that nothing defines.
 * @param {Shift} j
 * @param {string} translated
 */
function finish(j, translated) {
  const code = translated.replaceAll(DISGUISE, 'postman');
  const tree = parse(j, code);
  const free = (tree ? variables(j, tree) : []).filter((path) => !path.scope.lookup(path.node.name));
  const given = free.filter((path) => isAssigned(path) || path.parent.node.operator === 'typeof');
  const known = new Set([...TAKEN, ...OTHER_GLOBALS, ...given.map((path) => path.node.name)]);
  const unknown = free.filter(({ node }) => !known.has(node.name) && !(node.name in globalThis));
  return { code, unknown: unknown.map((path) => dotted(outermost(path).node)) };
}

/** @param {Shift} j @param {string} code @returns {any} Nothing if it does not parse. */
function parse(j, code) {
  try {
    return j(code);
  } catch {
    return undefined;
  }
}

/** @param {Shift} j @param {any} tree @returns {Path[]} The identifiers that are no names of members or labels. */
function variables(j, tree) {
  const isName = (/** @type {Path} */ path) => ['property', 'key', 'label'].includes(path.name) && !path.parent.node.computed;
  return tree.find(j.Identifier).paths().filter((/** @type {Path} */ path) => !isName(path));
}

/** @param {Shift} j @param {Path} path @param {string} name */
function rename(j, path, name) {
  const holder = path.parent.node.type === 'AssignmentPattern' ? path.parent.parent.node : path.parent.node;
  if (holder.shorthand) Object.assign(holder, { shorthand: false, key: j.identifier(path.node.name) });
  j(path).replaceWith(j.identifier(name));
}

/** @param {any} node @returns {string} Such as `pm.request.url`, or nothing if it is no plain row of members. */
function dotted(node) {
  if (node?.type === 'Identifier') return node.name;
  const object = node?.type === 'MemberExpression' && !node.computed && dotted(node.object);
  return object ? `${object}.${node.property.name}` : '';
}

/** @param {Path} path @returns {Path} The whole row of members that starts with it. */
function outermost(path) {
  return path.name === 'object' && dotted(path.parent.node) ? outermost(path.parent) : path;
}

/** @param {Path} path */
function isAssigned(path) {
  return path.name === 'left' && /^(Assignment|ForIn|ForOf)/.test(path.parent.node.type);
}

/** @param {Path} path @returns {boolean} */
function startsStatement(path) {
  if (path.parent.node.type === 'ExpressionStatement') return true;
  return ['object', 'callee', 'left', 'test'].includes(path.name) && startsStatement(path.parent);
}

/** @param {any} node @param {string} name */
function hasMember(node, name) {
  return node?.properties?.some((/** @type {any} */ member) => (member.key?.name ?? member.key?.value) === name);
}

module.exports = { finish, repair };
