// Loopback servers for WebSockets, gRPC and server-sent events, with and without TLS from the certificates in
// the working folder. It prints their ports as JSON, and ends with its standard input.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { ReflectionService } from '@grpc/reflection';
import { WebSocketServer } from 'ws';

const [cert, key, clientCa] = ['server.pem', 'server.key', 'client.pem'].map((file) => readFileSync(file));
const LONG = '{"id": 9007199254740993, "price": 1.5, "text": "12345678901234567890"}';
/** The gRPC calls and the tunnels since `/seen` was last asked. */
const seen = [];

function flood(write, isOpen) {
  const more = () => isOpen() && write(() => setImmediate(more));
  more();
}

const sockets = {
  '/echo': (socket) => socket.on('message', (data, isBinary) => socket.send(data, { binary: isBinary })),
  '/headers': (socket, request) => {
    socket.send(JSON.stringify({ url: request.url, said: request.headers.authorization, ...request.headers }));
    socket.close(1000, `bye ${request.headers['x-desk'] ?? ''}`);
  },
  '/odd': (socket) => {
    socket.send(LONG);
    socket.send(Buffer.from([0, 255, 254]));
    socket.send('['.repeat(20000) + ']'.repeat(20000));
    socket.close();
  },
  '/policy': (socket) => socket.close(1008, 'not for you'),
  '/reject': (socket) => {
    socket.send('{"error": "who?"}');
    socket.close(1008);
  },
  '/drop': (socket) => socket.send('last', () => socket.terminate()),
  '/silent': () => {},
  '/flood': (socket) => flood((next) => socket.send('x'.repeat(1 << 16), next), () => socket.readyState === socket.OPEN),
  '/chatter': (socket) => flood((next) => socket.send('x', next), () => socket.readyState === socket.OPEN),
  '/huge': (socket) => socket.send('x'.repeat(50 << 20)),
};

const events = {
  '/finite': (response) => {
    response.write('\uFEFF: hello\r\nevent: book\r\nid: 7\r\ndata: one\r');
    setTimeout(() => response.end(`\ndata:two\r\n\r\ndata: ${LONG}\n\ndata: unfinished`), 50);
  },
  '/endless': (response, request) => {
    let count = 0;
    const timer = setInterval(() => response.write(`data: {"n": ${count++}, "desk": "${request.headers['x-desk']}"}\n\n`), 10);
    response.on('close', () => clearInterval(timer));
  },
  '/zipped': (response) => {
    const gzip = zlib.createGzip({ flush: zlib.constants.Z_SYNC_FLUSH });
    gzip.pipe(response.setHeader('content-encoding', 'gzip'));
    gzip.write('data: a\n\ndata: b\n\ndata: half');
  },
  '/three': (response) => response.end('data: 1\n\ndata: 2\n\ndata: 3\n\n'),
  '/silent': (response) => response.flushHeaders(),
  '/drop': (response) => response.write('data: last\n\n', () => setTimeout(() => response.destroy(), 50)),
  '/flood': (response) => flood((next) => response.write('x'.repeat(1 << 16), next), () => !response.destroyed),
};

function web(server) {
  const webSockets = new WebSocketServer({ noServer: true });
  server.on('request', (request, response) => {
    if (request.url === '/seen') return response.setHeader('content-type', 'application/json').end(JSON.stringify(seen.splice(0)));
    events[request.url](response.setHeader('content-type', 'text/event-stream'), request);
  });
  server.on('upgrade', (request, socket, head) => {
    const { pathname, searchParams } = new URL(request.url, 'http://a');
    socket.on('error', () => {});
    if (pathname === '/redirect') socket.end(`HTTP/1.1 307 Moved\r\nLocation: ${searchParams.get('to')}\r\nContent-Length: 0\r\n\r\n`);
    else if (pathname === '/web') socket.end('HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n');
    else if (!sockets[pathname]) socket.end('HTTP/1.1 401 Unauthorized\r\nContent-Length: 7\r\n\r\nwho is?');
    else webSockets.handleUpgrade(request, socket, head, (opened) => sockets[pathname](opened.on('error', () => {}), request));
  });
  // It is a proxy too, for its neighbours alone.
  return server.on('connect', (request, socket) => {
    seen.push('CONNECT');
    const target = net.connect(Number(request.url.split(':').at(-1)), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.on('error', () => {}).pipe(target.on('error', () => {})).pipe(socket);
    });
  });
}

const protos = fileURLToPath(new URL('protos', import.meta.url));
const definition = loadSync('books.proto', { includeDirs: [protos], keepCase: true, longs: String, enums: String });

const books = {
  Get(call, answer) {
    const said = call.metadata.getMap();
    if (call.request.title === 'missing') return answer({ code: grpc.status.NOT_FOUND, details: `no such book ${said['x-desk'] ?? ''}` });
    if (call.request.title === 'deadline') return answer(null, { title: String(call.getDeadline() < Infinity) });
    if (call.request.title === 'metadata') return answer(null, { title: JSON.stringify({ said: said.authorization, ...said }) });
    if (call.request.title === 'silent') return;
    if (call.request.by_id) {
      // protobufjs cannot write the keys again as it reads them.
      const [[flag], [bytes]] = [call.request.by_flag, call.request.by_id].map(Object.keys);
      const id = Buffer.from(bytes, 'latin1').readBigInt64LE();
      return answer(null, { ...call.request, by_flag: {}, by_id: { [id]: 'a' }, authors: [{ full_name: `${flag} ${id}` }] });
    }
    const trailers = new grpc.Metadata();
    trailers.set('x-shelf', '3');
    answer(null, call.request, trailers);
  },
  List(call) {
    const { title } = call.request;
    if (title === 'flood') return flood((next) => call.write({ title: 'x'.repeat(1 << 16) }, next), () => !call.cancelled);
    if (title !== 'silent') [1, 2, 3].forEach((id) => call.write({ book_id: id }));
    if (title === 'broken') call.emit('error', { code: grpc.status.INTERNAL, details: 'the shelf fell' });
    else if (title !== 'endless' && title !== 'silent') call.end();
  },
  Count(call, answer) {
    const titles = [];
    call.on('data', ({ title }) => titles.push(title)).on('end', () => answer(null, { title: titles.join() }));
  },
  Chat: (call) => call.on('data', (book) => call.write(book)).on('end', () => call.end()),
};

function startGrpc(credentials, hasReflection) {
  const server = new grpc.Server();
  const noting = Object.entries(books).map(([name, handle]) => [name, (...given) => seen.push(name) && handle(...given)]);
  server.addService(definition['shop.v1.Books'], Object.fromEntries(noting));
  if (hasReflection) new ReflectionService(definition).addToServer(server);
  return promisify(server.bindAsync.bind(server))('127.0.0.1:0', credentials);
}

async function start(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

const plainGrpc = await startGrpc(grpc.ServerCredentials.createInsecure(), true);
const pairs = [{ cert_chain: cert, private_key: key }];
console.log(JSON.stringify({
  ws: await start(web(http.createServer())),
  wss: await start(web(https.createServer({ cert, key }))),
  grpc: plainGrpc,
  grpcs: await startGrpc(grpc.ServerCredentials.createSsl(null, pairs), true),
  mutual: await startGrpc(grpc.ServerCredentials.createSsl(clientCa, pairs, true), false),
  // It passes calls on to the plain gRPC server, and cuts each connection soon after.
  cut: await start(net.createServer((socket) => {
    const target = net.connect(plainGrpc, '127.0.0.1');
    socket.on('error', () => {}).pipe(target.on('error', () => {})).pipe(socket);
    setTimeout(() => socket.destroy(), 600);
  })),
  mute: await start(net.createServer((socket) => socket.on('error', () => {}))),
}));
process.stdin.resume().on('end', () => process.exit());
