#include "render/servers.h"

#include "base/str.h"
#include "format/shell.h"
#include "render/launch.h"
#include "render/user_scope.h"

#include <string.h>

#define PLUGIN_VARIABLE "${CLAUDE_PLUGIN_"

typedef struct server_spelling {
	bndl__json_writer *json;
	const bndl__server_spec *spec;
	const bndl__server_access *access; /* NULL to leave its limits as they are written */
} server_spelling;

static void write_text(server_spelling *spelling, const char *key, const char *text)
{
	if (!text || !spelling->spec->variable_prefix) {
		bndl__json_string(spelling->json, key, text);
		return;
	}

	bndl__buffer translated = bndl__buffer_new(spelling->json->out->arena);

	for (bndl__variable found; (found = bndl__find_variable(text)).start; text = found.end) {
		bndl__put_bytes(&translated, text, (size_t)(found.start - text));
		bndl__put(&translated, spelling->spec->variable_prefix);
		bndl__put_bytes(&translated, found.name, found.name_length);
		bndl__put_char(&translated, '}');
	}
	bndl__put(&translated, text);
	bndl__json_string(spelling->json, key, translated.data);
	bndl__buffer_free(&translated);
}

static void write_words(server_spelling *spelling, const char *key, const char *first,
			const bndl__list *words)
{
	if (!first && !words->count)
		return;
	bndl__json_open_array(spelling->json, key);
	write_text(spelling, NULL, first);
	BNDL__EACH (const char, word, words)
		write_text(spelling, NULL, word);
	bndl__json_close_array(spelling->json);
}

static void write_pairs(server_spelling *spelling, const char *key, const bndl__list *pairs)
{
	if (!pairs->count)
		return;
	bndl__json_open_object(spelling->json, key);
	BNDL__EACH (const bndl__pair, pair, pairs)
		write_text(spelling, pair->name, pair->value);
	bndl__json_close_object(spelling->json);
}

static const char *type_of(bndl__server_shape shape, const bndl__server *server)
{
	if (shape == BNDL__SERVER_OPENCODE)
		return server->command ? "local" : "remote";
	if (shape == BNDL__SERVER_TYPED || (shape == BNDL__SERVER_CLAUDE && !server->command))
		return server->transport;
	return NULL;
}

static bool keeps_extras(const bndl__server_spec *spec)
{
	return spec->shape == BNDL__SERVER_CLAUDE && !spec->variable_prefix;
}

/* Claude Code and the Copilot CLI share a file, so its entries have the keys of both. */
static const char *allow_key_of(const bndl__server_spec *spec)
{
	for (size_t i = 0; !spec->allow_key && i < bndl__provider_count; i++) {
		const bndl__server_spec *other = &bndl__providers[i].servers[0];

		if (other->allow_key && bndl__equal(other->settings.file, spec->settings.file))
			return other->allow_key;
	}
	return spec->allow_key;
}

static void write_further_keys(server_spelling *spelling, const bndl__server *server)
{
	const bndl__server_spec *spec = spelling->spec;
	const bndl__server_access *access = spelling->access;
	const char *allow_key = access && access->allowed.key ? allow_key_of(spec) : NULL;

	BNDL__EACH (const bndl__pair, extra, &server->extras) {
		if (!keeps_extras(spec) || bndl__equal(extra->name, allow_key))
			continue;
		bndl__json_begin_value(spelling->json, extra->name);
		bndl__put(spelling->json->out, extra->value);
	}
	if (allow_key)
		bndl__json_strings(spelling->json, allow_key, &access->allowed.tools);
	if (access && access->denied.key && spec->deny_key)
		bndl__json_strings(spelling->json, spec->deny_key, &access->denied.tools);
	if (access && access->sandbox && spec->sandbox_key)
		bndl__json_bool(spelling->json, spec->sandbox_key, true);
}

static void write_server(server_spelling *spelling, const char *key, const bndl__server *server)
{
	bndl__json_writer *json = spelling->json;
	bndl__server_shape shape = spelling->spec->shape;
	bool streams = shape == BNDL__SERVER_GEMINI && bndl__equal(server->transport, "http");

	bndl__json_open_object(json, key);
	bndl__json_string(json, "type", type_of(shape, server));
	if (shape == BNDL__SERVER_OPENCODE) {
		write_words(spelling, "command", server->command, &server->args);
		write_pairs(spelling, "environment", &server->env);
	} else {
		write_text(spelling, "command", server->command);
		write_words(spelling, "args", NULL, &server->args);
		write_pairs(spelling, "env", &server->env);
	}
	write_text(spelling, streams ? "httpUrl" : "url", server->url);
	write_pairs(spelling, "headers", &server->headers);
	write_further_keys(spelling, server);
	bndl__json_close_object(json);
}

void bndl__write_server(bndl__json_writer *json, const char *key, const bndl__server *server)
{
	static const bndl__server_spec claude = { .shape = BNDL__SERVER_CLAUDE };

	write_server(&(server_spelling){ json, &claude }, key, server);
}

/* The server as JSON text, in which to look for references. */
static const char *text_of(bndl__writer *writer, const bndl__server *server)
{
	bndl__buffer text = bndl__buffer_new(writer->scratch);

	bndl__write_server(&(bndl__json_writer){ .out = &text }, NULL, server);
	return bndl__buffer_keep(&text);
}

/* Warns of the limits on the server's tools that the file has no key for. */
static void lose_filters(bndl__writer *writer, const bndl_artifact *artifact,
			 const bndl__server_spec *spec, const bndl__server_access *access)
{
	const char *no_effect = bndl__concat(
		writer->arena, "has no effect in ",
		bndl__placed(writer, bndl__settings_file(writer, &spec->settings)), "");
	bool is_listed = access->allowed.key && spec->allow_key;

	if (access->allowed.key && !is_listed)
		bndl__weaken_key(writer, artifact, access->allowed.key, no_effect);
	if (access->denied.key && !is_listed && !spec->deny_key)
		bndl__weaken_key(writer, artifact, access->denied.key, no_effect);
	if (access->asks)
		bndl__weaken_key(writer, artifact, access->asks, no_effect);
}

/* Puts the entry in the writer's head. False if the provider cannot have it. */
static bool put_entry(bndl__writer *writer, const bndl_artifact *artifact, const char *name,
		      const bndl__server *server, const bndl__server_spec *spec,
		      const bndl__server_access *access)
{
	const char *misfit = bndl__variable_misfit(writer->scratch, spec, server);
	bndl__codex_losses lost = { false };

	if (misfit) {
		bndl__lose(writer, artifact,
			   bndl__format(writer->arena, "not deployed to %s, where %s",
					bndl__placed(writer, spec->settings.file), misfit));
		return false;
	}
	if (access->sandbox && !spec->sandbox_key) {
		bndl__lose(writer, artifact,
			   bndl__format(writer->arena,
					"not deployed to %s, which has no counterpart of %s",
					bndl__placed(writer, spec->settings.file),
					access->sandbox));
		return false;
	}
	if (spec->shape == BNDL__SERVER_CODEX) {
		lost = bndl__put_codex_server(&writer->head, spec, name, server, access);
	} else {
		server_spelling spelling = { &(bndl__json_writer){ .out = &writer->head }, spec,
					     access };

		write_server(&spelling, NULL, server);
	}
	if (lost.impossible) {
		bndl__buffer_resize(&writer->head, 0);
		bndl__lose(
			writer, artifact,
			"not deployed, as a variable cannot stand in a command, URL or part of a header");
		return false;
	}
	if (lost.renamed)
		bndl__lose(
			writer, artifact,
			"an env value is not built from variables: set the key itself in the environment");
	if (bndl__fills_in_text(spec, text_of(writer, artifact->server)))
		bndl__lose(writer, artifact, "the text $NAME is taken for a variable");
	if (access->key_count)
		lose_filters(writer, artifact, spec, access);
	if (server->extras.count > access->key_count && !keeps_extras(spec))
		bndl__lose(writer, artifact, "keys that only Claude Code reads are dropped");
	return true;
}

/* Why the provider cannot have the server at all, or NULL. */
static const char *obstacle(bndl__writer *writer, const bndl__server *server,
			    const bndl__server_access *access)
{
	if (access->off)
		return bndl__concat(writer->arena, "not deployed, as it is turned off by ",
				    access->off, "");
	if (!writer->provider->transports)
		return "not deployed, as the provider has no MCP settings";
	if (bndl__index_of(writer->provider->transports, server->transport) < 0)
		return "not deployed, as the provider lacks the transport";
	return NULL;
}

bool bndl__admit_plugin_server(bndl__writer *writer, const bndl_artifact *artifact)
{
	const bndl__server_access access =
		bndl__server_access_of(writer->scratch, artifact->server);
	const char *key = access.off ? access.off : access.sandbox;

	if (key)
		bndl__lose(writer, artifact,
			   bndl__concat(writer->arena,
					"left out, as a plugin has no counterpart of ", key, ""));
	else
		lose_filters(writer, artifact, &BNDL__CLAUDE->servers[0], &access);
	return !key;
}

static bool takes_name(const bndl__server_spec *spec, const char *name)
{
	return !spec->name_signs || bndl__is_made_of(name, spec->name_signs);
}

/* The server's name, or a slug of it that no other server of the bundle has there. */
static const char *entry_name(bndl__writer *writer, const bndl_artifact *artifact,
			      const bndl__server_spec *spec)
{
	if (takes_name(spec, artifact->name))
		return artifact->name;

	const char *slug = bndl__safe_slug(writer->arena, artifact->name);

	bndl__lose(writer, artifact, "renamed, as a server of that name would not start");
	BNDL__EACH (const bndl_artifact, other, &artifact->bundle->artifacts)
		if (other->kind == BNDL_KIND_SERVER && !bndl__equal(other->name, artifact->name) &&
		    bndl__equal(bndl__safe_slug(writer->scratch, other->name), slug))
			return bndl__digest_slug(writer->arena, artifact->name);
	return slug;
}

/* Adds the server's entry in one file of the provider's settings. */
static void emit_entry(bndl__writer *writer, const bndl_artifact *artifact,
		       const bndl__server_spec *spec, const bndl__server_access *access)
{
	const bndl__server *server = artifact->server;
	bool is_launched =
		server->command && bndl__names_bundle_folder(writer, text_of(writer, server));
	const bndl__server entry =
		is_launched ? bndl__server_in_project(
				      writer, server,
				      spec->project_variable ? spec->project_variable : ".") :
			      *server;

	if (strstr(text_of(writer, &entry), PLUGIN_VARIABLE)) {
		bndl__lose(
			writer, artifact,
			"not deployed, as only a command, its arguments, env and cwd can name the bundle's folder");
		return;
	}

	const char *name = entry_name(writer, artifact, spec);

	if (!put_entry(writer, artifact, name, &entry, spec, access))
		return;

	const bndl__output output = {
		.path = bndl__settings_file(writer, &spec->settings),
		.entry = { bndl__server_form(spec), spec->settings.container, name },
		.artifact = artifact,
		.source = artifact->file->path,
		.content = { .text = bndl__take_head(writer) },
		.command_line = bndl__command_line(writer->arena, server->command, &server->args),
	};

	bndl__emit(writer, &output);
	writer->rendering->others_need_tree |= is_launched;
}

void bndl__render_server(bndl__writer *writer, const bndl_artifact *artifact)
{
	const bndl__server_access access =
		bndl__server_access_of(writer->scratch, artifact->server);
	const char *reason = obstacle(writer, artifact->server, &access);

	if (reason)
		bndl__lose(writer, artifact, reason);
	for (size_t i = 0; !reason && i < BNDL__COUNT(writer->provider->servers); i++)
		if (bndl__placed(writer, writer->provider->servers[i].settings.file))
			emit_entry(writer, artifact, &writer->provider->servers[i], &access);
}
