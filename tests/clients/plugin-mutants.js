// Usage: node plugin-mutants.js PLUGIN FOLDER COUNT SEED
// Makes FOLDER/<n>, each a copy of PLUGIN with a few random changes, which FOLDER/<n>.txt lists.
'use strict';
const fs = require('fs');
const path = require('path');

const [original, folder, count, seed] = process.argv.slice(2);
let state = Number(seed);

function below(bound) {
	state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
	return Math.floor((state / 2 ** 32) * bound);
}
const pick = (items) => items[below(items.length)];

const manifest = '.claude-plugin/plugin.json';
const marketplace = '.claude-plugin/marketplace.json';
const jsonFiles = [manifest, manifest, marketplace, 'hooks/hooks.json', '.mcp.json'];
const markdownFiles = ['commands/tide/show.md', 'agents/pilot.md', 'skills/tide-show/SKILL.md'];
const handler = { type: 'command', command: 'true' };

const values = [null, true, 0, 1.5, -1, [], {}, ['x'], [1], { name: 'x' }, { a: 'b' }, [handler],
	{ Stop: [{ hooks: [handler] }] }, { source: 'github', repo: 'o/r' }];
const strings = ['', 'x', 'Two Words', 'a_b', 'claude-x', 'x-claude', '.', './', './commands',
	'./skills/', './agents/pilot.md', './hooks/hooks.json', './.mcp.json', './missing', '../x',
	'commands', 'https://example.com/x', 'http://example.com', 'example.com', 'http', 'stdio',
	'prompt', 'bash', '${CLAUDE_PLUGIN_ROOT}/x', '"$CLAUDE_PROJECT_DIR"/x', '${user_config.k}'];
const keys = ['name', 'version', 'description', 'author', 'homepage', 'commands', 'agents', 'skills',
	'hooks', 'mcpServers', 'metadata', 'engines', 'dependencies', 'userConfig', 'outputStyles',
	'category', 'strict', 'source', 'type', 'url', 'args', 'env', 'headers', 'timeout', 'matcher',
	'shell', 'async', 'Stop', 'PreToolUse', 'PermissionRequest', 'x-unknown'];
const yamlKeys = ['name', 'description', 'allowed-tools', 'argument-hint', 'metadata', 'shell',
	'model', 'hooks', 'key2'];
const yamlValues = ['', 'x', '1', 'true', 'bash', '[a, b]', '[a] [b]', '[1]', '{a: b}', 'a: b', 'a:',
	'"a "b" c"', "'it's'", '"a" b', '"<a>" [b]', '"\\d"', '- a', '*a', '@a', '`a`', 'a # b', '"a',
	'a --- b', '|\n  a: b', '>-\n  a', '\n  - a', '\n\t- a', '\n  a: b: c', 'a\n  b', 'a\nb'];

function containersOf(value) {
	if (value === null || typeof value !== 'object') return [];
	return [value, ...Object.values(value).flatMap(containersOf)];
}

const anyValue = () => structuredClone(pick(below(2) ? strings : values));

function changeJson(text) {
	const root = JSON.parse(text);
	const container = below(3) ? pick(containersOf(root)) : root;
	const key = pick(Object.keys(container));
	const choice = key === undefined ? 0 : below(4);

	if (Array.isArray(container)) container.splice(key, choice % 2, ...(choice < 3 ? [anyValue()] : []));
	else if (choice === 0) container[pick(keys)] = anyValue();
	else if (choice === 1) container[key] = anyValue();
	else if (choice === 2) container[pick(keys)] = container[key];
	if (!Array.isArray(container) && choice >= 2) delete container[key];
	return JSON.stringify(root);
}

function changeFrontmatter(text) {
	const lines = text.split('\n');
	const added = below(6) ? [`${pick(yamlKeys)}: ${pick(yamlValues)}`] : [];

	lines.splice(1 + below(2), below(2), ...added);
	return lines.join('\n');
}

const resave = (text) => pick([`\ufeff${text}`, text.replaceAll('\n', '\r\n'), `\n${text}`,
	text.trimEnd(), text.slice(0, below(text.length))]);

function mutate(root) {
	const choice = below(12);
	const name = pick(choice < 6 ? jsonFiles : choice < 10 ? markdownFiles
		: [...jsonFiles, ...markdownFiles]);
	const file = path.join(root, name);
	const change = choice < 6 ? changeJson : choice < 10 ? changeFrontmatter : resave;

	try {
		if (choice === 11) fs.rmSync(file);
		else fs.writeFileSync(file, change(fs.readFileSync(file, 'utf8')));
	} catch {
		return ''; // an earlier change removed or broke it
	}
	return `  ${name}: ${choice === 11 ? 'removed' : JSON.stringify(fs.readFileSync(file, 'utf8'))}\n`;
}

for (let n = 0; n < Number(count); n++) {
	const root = path.join(folder, String(n));
	const isListed = below(4) === 0;
	let changes = isListed ? '  listed from a folder of its own\n' : '';

	fs.cpSync(original, root, { recursive: true });
	for (let left = 1 + below(2); left > 0; left--) changes += mutate(root);
	if (isListed && fs.existsSync(path.join(root, marketplace))) {
		const listing = fs.readFileSync(path.join(root, marketplace), 'utf8');

		fs.rmSync(path.join(root, marketplace));
		fs.renameSync(root, `${root}.moved`);
		fs.mkdirSync(path.join(root, '.claude-plugin'), { recursive: true });
		fs.renameSync(`${root}.moved`, path.join(root, 'inner'));
		fs.writeFileSync(path.join(root, marketplace), listing.replace('"./"', '"./inner"'));
	}
	fs.writeFileSync(`${root}.txt`, changes);
}
