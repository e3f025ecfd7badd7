// Whether an NTLMv2 response was made with a password.
//
// stdin:  {"passwordHash": its NT hash in hex, "user", "domain", "challenge", "response": in Base64}
// stdout: true or false

import { createHmac } from 'node:crypto';
import { json } from 'node:stream/consumers';

const { passwordHash, user, domain, challenge, response } = await json(process.stdin);
const hmac = (key, ...parts) => createHmac('md5', key).update(Buffer.concat(parts)).digest();

const bytes = Buffer.from(response, 'base64');
const key = hmac(Buffer.from(passwordHash, 'hex'), Buffer.from(user.toUpperCase() + domain, 'utf16le'));
const proof = hmac(key, Buffer.from(challenge), bytes.subarray(16));
process.stdout.write(JSON.stringify(proof.equals(bytes.subarray(0, 16))));
