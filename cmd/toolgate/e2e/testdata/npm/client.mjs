// Starts the server named on the command line with the MCP SDK's own client. For
// each line {name, arguments} on standard input it makes the call, accepts any
// prompt, and prints {prompts, result} on a line.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "e2e", version: "1" }, { capabilities: { elicitation: {} } });
const prompts = [];
client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
  prompts.push(params.message);
  return { action: "accept", content: {} };
});
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
await client.listTools(); // the SDK checks the list against the protocol's schema

for await (const line of createInterface({ input: process.stdin })) {
  const result = await client.callTool(JSON.parse(line), undefined, { timeout: 300_000 });
  console.log(JSON.stringify({ prompts: prompts.splice(0), result }));
}
await client.close();
