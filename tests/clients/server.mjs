// An MCP server without tools, which logs the token that each client hands it.
// Usage: server.mjs LOG [PORT]. With a port it serves HTTP on loopback; without, stdio.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const [log, port] = process.argv.slice(2);

function answer(line, token) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return "";
  appendFileSync(log, `${token}\n`);
  const results = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "mock", version: "1" },
    },
    "tools/list": { tools: [] },
    ping: {},
  };
  const outcome = results[method]
    ? { result: results[method] }
    : { error: { code: -32601, message: "no such method" } };
  return `${JSON.stringify({ jsonrpc: "2.0", id, ...outcome })}\n`;
}

if (port) {
  createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const body = answer(await text(request), request.headers.authorization);
    response.writeHead(body ? 200 : 202, { "content-type": "application/json" }).end(body);
  }).listen(port, "127.0.0.1");
} else {
  for await (const line of createInterface({ input: process.stdin }))
    process.stdout.write(answer(line, `stdio ${process.env.TOKEN}`));
}
