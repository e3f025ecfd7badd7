// A loopback HTTPS server for the certificates in its working folder. It prints its port, answers
// with the name in the client's certificate, and ends with its standard input.

import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';

const options = {
  cert: readFileSync('server.pem'),
  key: readFileSync('server.key'),
  ca: readFileSync('client.pem'),
  requestCert: true,
  rejectUnauthorized: false,
};

const server = createServer(options, ({ socket }, response) => {
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify({ client: socket.authorized ? socket.getPeerCertificate().subject.CN : null }));
});

server.listen(0, '127.0.0.1', () => console.log(server.address().port));
process.stdin.resume().on('end', () => process.exit());
