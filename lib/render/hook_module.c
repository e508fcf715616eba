#include "render/hook_module.h"

#include "format/json/writer.h"

#include <string.h>

/* Keeps Prettier from laying the next statement out anew, which would count as an edit. */
#define AS_IT_IS "// prettier-ignore\n"

/* clang-format off */
/* A handler that throws refuses the action, and the model is told the error's message. */
static const char runner[] =
	"const run = (cwd, payload) => new Promise((resolve, reject) => {\n"
	"  const options = { cwd, timeout: seconds * 1000, maxBuffer: Infinity };\n"
	"  const child = execFile(\"sh\", [\"-c\", command], options, (error, out, errors) => {\n"
	"    if (error?.code === 2) return reject(new Error(errors.trim()));\n"
	"    if (error?.syscall) return reject(error);\n"
	"    if (error?.killed) errors += `A hook was ended after ${seconds} seconds.`;\n"
	"    if (errors) console.error(errors.trim());\n"
	"    try { resolve(JSON.parse(out) ?? {}); } catch { resolve({}); }\n"
	"  });\n"
	"  child.stdin.on(\"error\", () => {});\n"
	"  child.stdin.end(JSON.stringify({ cwd, ...payload }));\n"
	"});\n";

static const char *const handlers[BNDL__EVENT_COUNT] = {
	[BNDL__BEFORE_TOOL] =
	"  \"tool.execute.before\": async ({ tool, sessionID, callID }, { args }) => {\n"
	"    if (!tools.test(tool)) return;\n"
	"    const answer = await run(directory, {\n"
	"      session_id: sessionID, tool_use_id: callID, tool_name: tool, tool_input: args,\n"
	"    });\n"
	"    if (!answer.args) return;\n"
	"    for (const key of Object.keys(args)) delete args[key];\n"
	"    Object.assign(args, answer.args);\n"
	"  },\n",
	[BNDL__AFTER_TOOL] =
	"  \"tool.execute.after\": async ({ tool, sessionID, callID, args }, result) => {\n"
	"    if (!tools.test(tool)) return;\n"
	"    const text = await run(directory, {\n"
	"      session_id: sessionID, tool_use_id: callID, tool_name: tool, tool_input: args,\n"
	"      tool_response: result,\n"
	"    }).then(({ context }) => context, ({ message }) => message);\n"
	"    if (text && result.content) result.content.push({ type: \"text\", text });\n"
	"    else if (text) result.output += `\\n\\n${text}`;\n"
	"  },\n",
	[BNDL__PROMPT] =
	"  \"chat.message\": async ({ sessionID }, { parts }) => {\n"
	"    const texts = parts.filter((part) => part.type === \"text\");\n"
	"    const prompt = texts.map((part) => part.text).join(\"\\n\");\n"
	"    const { context } = await run(directory, { session_id: sessionID, prompt });\n"
	"    if (context && texts.length) texts.at(-1).text += `\\n\\n${context}`;\n"
	"  },\n",
	[BNDL__SESSION_START] =
	"  // The hook runs with a new session's first message, which can carry what it prints.\n"
	"  event: async ({ event: { type, properties } }) => {\n"
	"    if (type === \"session.created\" && !properties.info.parentID)\n"
	"      fresh.add(properties.info.id);\n"
	"  },\n"
	"  \"chat.message\": async ({ sessionID }, { parts }) => {\n"
	"    if (!fresh.delete(sessionID)) return;\n"
	"    const { context } = await run(directory, { session_id: sessionID });\n"
	"    const last = parts.findLast((part) => part.type === \"text\");\n"
	"    if (context && last) last.text += `\\n\\n${context}`;\n"
	"  },\n",
};
/* clang-format on */

void bndl__put_hook_module(bndl__buffer *out, bndl__event event, const char *command,
			   const char *tools, uint64_t seconds)
{
	bndl__put(out, "// Written by bundlectl. Change the hook in its bundle, not here.\n"
		       "import { execFile } from \"node:child_process\";\n\n" AS_IT_IS
		       "const command = ");
	bndl__put_json_string(out, command, strlen(command));
	bndl__put_format(out, ";\nconst seconds = %zu;\n", (size_t)seconds);
	if (bndl__is_tool_event(event)) {
		bndl__put(out, AS_IT_IS "const tools = new RegExp(");
		bndl__put_json_string(out, tools ? tools : "", tools ? strlen(tools) : 0);
		bndl__put(out, ");\n");
	}
	if (event == BNDL__SESSION_START)
		bndl__put(out, "const fresh = new Set();\n");
	bndl__put_format(out,
			 "\n" AS_IT_IS "%s\n" AS_IT_IS
			 "export default async ({ directory }) => ({\n%s});\n",
			 runner, handlers[event]);
}
