// A scripted stand-in for a model, on loopback, in the four forms that the clients speak. The prompt
// is its script: for each "READ file", "WRITE file", "EDIT file" or "RUN program" it asks for one
// call of a tool that the client offers, and then it ends. It logs each request on a line.
// Usage: model.mjs LOG PORT
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const [log, port] = process.argv.slice(2);

const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`;
// For each verb: the tools that do it, and a value for each parameter that one of them may have.
const verbs = {
  READ: { tools: /^(read|read_file|view)$/i, values: () => ({}) },
  WRITE: {
    tools: /^(write|write_file|create|apply_?patch)$/i,
    values: (file) => ({ "content|file_text": "one\n", "input|patch.*": patch(`*** Add File: ${file}\n+one`) }),
  },
  EDIT: {
    tools: /^(edit|replace|apply_?patch)$/i,
    values: (file) => ({
      "old_?str.*": "one",
      "new_?str.*": "two",
      "input|patch.*": patch(`*** Update File: ${file}\n@@\n-one\n+two`),
    }),
  },
  RUN: {
    tools: /^(bash|run_shell_command|execute|exec_command|shell_command)$/i,
    values: (program) => ({ "command|cmd": program, riskLevel: "low" }),
  },
};

// A tool without parameters takes plain text, which is a patch.
function argumentsFor({ parameters }, verb, operand) {
  const values = Object.entries({ "(file_?)?path": operand, ...verbs[verb].values(operand) });
  const valueOf = (name) => values.find(([key]) => new RegExp(`^(${key})$`, "i").test(name))?.[1];
  if (!parameters) return valueOf("input");
  const fallback = (name) => (parameters.required?.includes(name) ? "as scripted" : undefined);
  return Object.fromEntries(Object.keys(parameters.properties).map((name) => [name, valueOf(name) ?? fallback(name)]));
}

// The call that comes after those in the conversation, which are known by their ids; or nothing.
function nextCall(conversation, tools) {
  const said = JSON.stringify(conversation);
  const steps = new Set(said.match(/(READ|WRITE|EDIT|RUN) [\w-]*[./][\w./%-]*/g));
  const done = said.match(/"(tool_call_id|tool_use_id|functionResponse)"|_call_output"/g)?.length ?? 0;
  const [verb, operand] = [...steps][done]?.split(" ") ?? [];
  const tool = verb && tools.find(({ name }) => verbs[verb].tools.test(name));
  return tool && { id: `call_${done}`, name: tool.name, input: argumentsFor(tool, verb, decodeURI(operand)) };
}

function chatCompletions({ messages, tools = [] }) {
  const call = nextCall(messages, tools.map((tool) => tool.function ?? tool.custom));
  const made =
    typeof call?.input === "string"
      ? { type: "custom", custom: { name: call.name, input: call.input } }
      : { type: "function", function: { name: call?.name, arguments: JSON.stringify(call?.input) } };
  const delta = call ? { tool_calls: [{ index: 0, id: call.id, ...made }] } : { content: "Done." };
  const choices = [{ delta: { role: "assistant", ...delta } }, { delta: {}, finish_reason: call ? "tool_calls" : "stop" }];
  return [...choices.map((choice) => ({ id: "1", choices: [{ index: 0, ...choice }] })), "[DONE]"];
}

function responses({ input, tools = [] }) {
  const call = nextCall(input, tools);
  const item = !call
    ? { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done.", annotations: [] }] }
    : typeof call.input === "string"
      ? { type: "custom_tool_call", call_id: call.id, name: call.name, input: call.input }
      : { type: "function_call", call_id: call.id, name: call.name, arguments: JSON.stringify(call.input) };
  Object.assign(item, { id: `item_${input.length}`, status: "completed" });
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: "response.created", response: { id: "1", output: [] } },
    { type: "response.output_item.added", output_index: 0, item },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response: { id: "1", status: "completed", output: [item], usage } },
  ];
}

function anthropicMessages({ model, messages, tools = [] }) {
  const call = nextCall(messages, tools.map(({ name, input_schema }) => ({ name, parameters: input_schema })));
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [content_block, delta] = call
    ? [{ type: "tool_use", ...call, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(call.input) }]
    : [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }];
  return [
    { type: "message_start", message: { id: `msg_${messages.length}`, type: "message", role: "assistant", model, content: [], usage } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function geminiContent({ contents, tools = [] }) {
  const declared = tools.flatMap((tool) => tool.functionDeclarations ?? []);
  const call = nextCall(contents, declared.map((tool) => ({ parameters: tool.parametersJsonSchema, ...tool })));
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

const forms = [
  [/\/chat\/completions$/, chatCompletions],
  [/\/responses$/, responses],
  [/\/messages(\?|$)/, anthropicMessages],
  [/:streamGenerateContent/, geminiContent],
];

createServer(async (request, response) => {
  const body = await text(request);
  const reply = forms.find(([path]) => path.test(request.url))?.[1];
  if (!reply || !body) return response.writeHead(404).end();
  const asked = JSON.parse(body);
  appendFileSync(log, `${JSON.stringify(asked)}\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of reply(asked))
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${event === "[DONE]" ? event : JSON.stringify(event)}\n\n`);
  response.end();
}).listen(port, "127.0.0.1");
