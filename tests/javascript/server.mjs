// An MCP server on the official TypeScript SDK. With a port as its argument, it serves HTTP.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

function harbour() {
  const server = new McpServer({ name: "harbour", version: "1.0.0" });
  const inputSchema = { position: z.tuple([z.number(), z.number()]), unit: z.string().nullish() };
  const outputSchema = { metres: z.number() };
  server.registerTool("depth", { inputSchema, outputSchema }, ({ position: [x, y] }) => ({
    content: [{ type: "text", text: "Measured." }],
    structuredContent: { metres: x + y },
  }));
  return server;
}

if (process.argv[2]) {
  const sessions = new Map();
  createServer(async (request, response) => {
    if (request.headers.authorization !== "Bearer harbour-0123456789") {
      return response.writeHead(401).end();
    }
    const id = request.headers["mcp-session-id"];
    if (id && !sessions.has(id)) return response.writeHead(404).end();
    let transport = sessions.get(id);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => sessions.set(id, transport),
      });
      await harbour().connect(transport);
    }
    await transport.handleRequest(request, response);
  }).listen(Number(process.argv[2]), "127.0.0.1");
} else {
  console.log("Harbour server 1.0\nReady.");
  await harbour().connect(new StdioServerTransport());
}
