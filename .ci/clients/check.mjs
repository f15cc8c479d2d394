// Talks to an installed server through MCP Inspector and through DeepSeek Harness's own client.
// Usage: node check.mjs FOLDER_OF_THE_COMMANDS PROJECT
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { Context } from "@deepseek-ai/cordis";
import { apply } from "@deepseek-ai/dsh-mcp-client";
import SystemPrompt from "@deepseek-ai/dsh-system-prompt";
import ToolRuntime from "@deepseek-ai/dsh-tools";

const [commands, project] = process.argv.slice(2);
const server = join(commands, "scoped-memory-mcp");
const run = (program, ...words) => execFileSync(program, words, { encoding: "utf8", timeout: 120_000 });

const question = { project_root: project, query: "refund 库存", token_budget: 500 };
const expected = run(
  join(commands, "scoped-memory"),
  ...["engineering-context", project, "--query", question.query, "--token-budget", "500"],
).trim();
assert.match(expected, /refund_order/);

function inspector(...words) {
  const program = join(import.meta.dirname, "node_modules/.bin/mcp-inspector");
  return JSON.parse(run(program, "--cli", server, "--tools", "all", "--", "--method", ...words));
}

const { tools } = inspector("tools/list", "--strict");
const answer = inspector(
  ...["tools/call", "--tool-name", "memory_engineering_context", "--tool-args-json", JSON.stringify(question)],
);
assert.deepEqual(answer.content, [{ type: "text", text: expected }]);
console.log(`MCP Inspector: ${tools.length} portable tools, and the command line's packet`);

const harness = new Context();
await harness.plugin(SystemPrompt);
await harness.plugin(ToolRuntime);
await apply(harness, {
  transport: "stdio",
  serverName: "scoped_memory",
  command: server,
  args: ["--tools", "all"],
  env: {},
  cwd: project,
  toolCallTimeoutMs: 60_000,
  failOnStartupError: true,
});
const inHarness = (name) => `mcp__scoped_memory__${name}`;
const call = (name, args) =>
  harness.tools.execute({ signal: AbortSignal.timeout(60_000), callId: name, name: inHarness(name), arguments: args });

// The harness rewrites a name that is too long or has odd characters.
assert.deepEqual(
  harness.tools.schemas().map((tool) => tool.name).sort(),
  tools.map((tool) => inHarness(tool.name)).sort(),
);
assert.deepEqual((await call("memory_engineering_context", question)).content, answer.content);
await call("memory_remember", { scope: "project", topic: "port", content: "端口 7001", project_root: project });
assert.match((await call("memory_recall_compact", { project_root: project })).content[0].text, /端口 7001/);
const refused = await call("memory_engineering_context", { ...question, token_budget: 1 });
assert.ok(refused.isError);
assert.match(refused.content[0].text, /128/);
await harness.fiber.dispose();
console.log("DeepSeek Harness client: the same tools and packet, a memory saved and recalled, a refusal explained");
