#include "source/git/consent.h"

#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "format/shell.h"
#include "source/git/address.h"
#include "source/hidden_text.h"
#include "source/load.h"
#include "source/plugin/identity.h"
#include "state/pins.h"

#include <string.h>

/* The code of one bundle. */
typedef struct code {
	bndl_report *report;
	bndl__arena *arena;
	const bndl__checkout *checkout;
	bndl__hasher hasher;
	bndl__list descriptions; /* of each piece, for the user */
	bool runs_files;         /* so the bundle's scripts are part of it */
	bool has_hidden_manifest;
	bndl__list artifacts;
	bndl__list other_artifacts;
	bndl__list other_files; /* of the tree */
} code;

static uint32_t traits_of(const code *self, const bndl__file *file)
{
	const bndl__file_facts *facts =
		bndl__checkout_file(self->report, self->checkout, file->location);

	return facts ? facts->traits : 0;
}

static uint32_t traits_of_text(const code *self, const char *text)
{
	return text ? bndl__facts_of(self->report, text, strlen(text), false).traits : 0;
}

/* Some providers load a skill that lies in another's folder. */
static bool holds_skill_with_shell(const code *self, const bndl_artifact *artifact)
{
	BNDL__EACH (const bndl__support_file, support, &artifact->support)
		if ((traits_of(self, support->file) & BNDL__HAS_SHELL_BLOCK) &&
		    bndl__same_name(bndl__path_name(support->path), BNDL__SKILL_NAME))
			return true;
	return false;
}

static bool declares_programs(const bndl_artifact *artifact)
{
	/* YAML's merge key can bring in any of the others. */
	static const char *const keys[] = { "<<", "hooks", "mcpServers", "mcp-servers",
					    "mcp_servers" };

	for (size_t i = 0; i < BNDL__COUNT(keys); i++)
		if (bndl__yaml_get(&artifact->frontmatter.root, keys[i]) ||
		    (artifact->native &&
		     bndl__list_has_string(&artifact->native->dropped_keys, keys[i])))
			return true;
	/* Claude Code loads a skill's folder that has this one as a plugin, with its hooks. */
	BNDL__EACH (const bndl__support_file, support, &artifact->support)
		if (*support->path == '.' && bndl__same_name(support->path, BNDL__PLUGIN_MANIFEST))
			return true;
	return false;
}

/* What a provider would run of a Markdown artifact or of one of its variants, or NULL. */
/* NOLINTNEXTLINE(misc-no-recursion): a variant has no variants */
static const char *program_in(const code *self, const bndl_artifact *artifact)
{
	uint32_t signs = artifact->kind == BNDL_KIND_COMMAND ? BNDL__HAS_SHELL_SIGN : 0;
	uint32_t traits = traits_of(self, artifact->file);
	const char *found = NULL;

	/* A form such as TOML can spell any character as an escape, which translating decodes. */
	if (artifact->native && artifact->native->translation)
		traits |= traits_of_text(self, artifact->native->translation->text);
	if (declares_programs(artifact))
		return "declares hooks or servers";
	if ((artifact->body_traits & BNDL__BODY_SHELL) ||
	    (traits & (signs | BNDL__HAS_SHELL_BLOCK)) || holds_skill_with_shell(self, artifact))
		return "has a shell block";
	BNDL__EACH (const bndl_artifact, variant, &artifact->variants)
		found = found ? found : program_in(self, variant);
	return found;
}

static void hash_string(code *self, const char *string)
{
	bndl__hasher_add(&self->hasher, string ? "+" : "-", 1);
	if (string)
		bndl__hasher_add(&self->hasher, string, strlen(string) + 1);
}

static void hash_strings(code *self, const bndl__list *strings)
{
	BNDL__EACH (const char, string, strings)
		hash_string(self, string);
	hash_string(self, NULL);
}

static void hash_pairs(code *self, const bndl__list *pairs)
{
	BNDL__EACH (const bndl__pair, pair, pairs) {
		hash_string(self, pair->name);
		hash_string(self, pair->value);
	}
	hash_string(self, NULL);
}

static void hash_file(code *self, const bndl__file *file)
{
	const bndl__file_facts *facts =
		bndl__checkout_file(self->report, self->checkout, file->location);
	char hex[BNDL__HEX_SIZE];

	hash_string(self, file->path);
	hash_string(self, bndl__is_executable(&file->stat) ? "x" : "f");
	hash_string(self, !facts && file->text ?
				  file->text :
				  bndl__digest_hex(
					  facts ? &facts->digest : &self->checkout->pin.tree, hex));
}

static const char *with_arguments(bndl__arena *arena, const char *command, const bndl__list *words)
{
	return bndl__trim(arena, bndl__concat(arena, command ? command : "", " ",
					      bndl__join(arena, words, " ")));
}

/* Hooks and servers are hashed by their fields, as their file may hold much else that changes. Both
 * functions return what the user is told. */
static const char *take_hook(code *self, const bndl__hook *hook)
{
	hash_string(self, hook->event);
	hash_string(self, hook->matcher);
	hash_string(self, hook->type);
	hash_string(self, hook->command);
	hash_string(self, hook->has_args ? "args" : NULL);
	hash_string(self, hook->opt_in ? "opt-in" : NULL);
	hash_strings(self, &hook->run);
	hash_strings(self, &hook->args);
	hash_pairs(self, &hook->extras);
	hash_pairs(self, &hook->group_extras);
	self->runs_files = true;
	return hook->type ? hook->type :
			    with_arguments(self->arena, hook->command,
					   hook->command ? &hook->args : &hook->run);
}

static const char *take_server(code *self, const bndl__server *server)
{
	hash_string(self, server->transport);
	hash_string(self, server->command);
	hash_string(self, server->url);
	hash_strings(self, &server->args);
	hash_pairs(self, &server->env);
	hash_pairs(self, &server->headers);
	hash_pairs(self, &server->extras);
	self->runs_files |= server->command || server->extras.count;
	return server->command ?
		       with_arguments(self->arena, server->command, &server->args) :
		       bndl__without_credentials(self->arena, server->url ? server->url : "");
}

/* Whether the file or its name has hidden characters. Providers show names to the model too. */
static bool hides_text(const code *self, const bndl__file *file)
{
	return ((traits_of(self, file) & BNDL__HAS_HIDDEN_TEXT) != 0) ||
	       (bndl__may_hide_text(file->path, strlen(file->path)) &&
		(traits_of_text(self, file->path) & BNDL__HAS_HIDDEN_TEXT));
}

/* NULL if the artifact is no code. */
static const char *take_markdown(code *self, const bndl_artifact *artifact)
{
	const char *what = program_in(self, artifact);
	bndl__list files = { 0 };

	self->runs_files |= what != NULL;
	bndl__add_artifact_files(self->arena, &files, artifact);
	BNDL__EACH (const bndl__file, file, &files)
		if (!what && hides_text(self, file))
			what = bndl__concat(self->arena, "hidden characters in ", file->path, "");
	if (what)
		BNDL__EACH (const bndl__file, file, &files)
			hash_file(self, file);
	return what;
}

static void take_artifact(code *self, const bndl_artifact *artifact)
{
	const char *kind = bndl_kind_name(artifact->kind);
	const char *what;

	if (artifact->hook)
		what = take_hook(self, artifact->hook);
	else if (artifact->server)
		what = take_server(self, artifact->server);
	else
		what = take_markdown(self, artifact);
	if (!what) {
		bndl__list_add(self->arena, &self->other_artifacts, artifact);
		return;
	}
	bndl__list_add(self->arena, &self->artifacts, artifact);
	hash_string(self, kind);
	hash_string(self, artifact->source_name ? artifact->source_name : artifact->name);
	bndl__list_add(self->arena, &self->descriptions,
		       bndl__format(self->arena, "%s %s (%s)", kind, artifact->name, what));
}

/* NOLINTNEXTLINE(misc-no-recursion): a variant has no variants */
static void hash_support(code *self, const bndl_artifact *artifact)
{
	BNDL__EACH (const bndl__support_file, support, &artifact->support)
		hash_file(self, support->file);
	BNDL__EACH (const bndl_artifact, variant, &artifact->variants)
		hash_support(self, variant);
}

/* The quickref repeats what a manifest says of its bundle. */
static void take_manifest(code *self, const bndl__identity *identity)
{
	const char *text =
		bndl__format(self->arena, "%s\n%s\n%s", identity->name ? identity->name : "",
			     identity->description ? identity->description : "",
			     bndl__join(self->arena, &identity->keywords, "\n"));

	self->has_hidden_manifest = bndl__origin_of(identity)->is_listed &&
				    (traits_of_text(self, text) & BNDL__HAS_HIDDEN_TEXT);
	if (!self->has_hidden_manifest)
		return;
	hash_string(self, text);
	bndl__list_add(self->arena, &self->descriptions, "its manifest (hidden characters)");
}

/* Shell text can reach any file that is deployed with it: the tree's, and those of every skill. */
static void take_files(code *self, const bndl_bundle *bundle)
{
	BNDL__EACH (const bndl__file, file, &bundle->tree) {
		bool is_hidden = hides_text(self, file);

		if (is_hidden || self->runs_files)
			hash_file(self, file);
		if (is_hidden)
			bndl__list_add(
				self->arena, &self->descriptions,
				bndl__concat(self->arena, file->path, " (hidden characters)", ""));
		else
			bndl__list_add(self->arena, &self->other_files, file);
	}
	if (self->runs_files)
		BNDL__EACH (const bndl_artifact, artifact, &self->other_artifacts)
			hash_support(self, artifact);
}

static bndl__digest find_code(code *self, const bndl_bundle *bundle, bool had_code)
{
	bndl__hasher_start(&self->hasher, BNDL__HASH_EXACT);
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		take_artifact(self, artifact);
	/* The deployed copy of an artifact that cannot be read now stays, and it may be code that
	 * would then run the new files. */
	if ((had_code || self->descriptions.count) &&
	    (bundle->withheld.count || bundle->unreachable.count)) {
		self->runs_files = true;
		if (!self->descriptions.count)
			bndl__list_add(
				self->arena, &self->descriptions,
				"the files that the deployed copies of its faulty artifacts can run");
	}
	take_files(self, bundle);
	take_manifest(self, &bundle->identity);
	return bndl__hasher_finish(&self->hasher);
}

static bool is_approved_by(const bndl__digest *approval, const bndl__digest *digest)
{
	return approval && bndl__digest_equal(approval, digest);
}

/* It is offline, or newer code might come. */
static const char *approve_pin_hint(bndl__arena *arena, const char *id)
{
	return bndl__format(arena, "to approve it: bundlectl update %s --allow-run --offline", id);
}

/* For a commit that is not pinned yet, and that its ref may have left by the time of approval. */
static const char *approve_commit_hint(bndl__arena *arena, const bndl__identity *identity)
{
	const bndl__pin *source = identity->pins->source;
	const char *commit = bndl__content_pin(identity->pins)->commit;
	const char *ref = bndl__command_line(
		arena, source && source->location.ref ? source->location.ref : "HEAD",
		&(bndl__list){ 0 });
	const char *update = bndl__concat(arena, "bundlectl update ", identity->id, "");

	/* No ref of ours decides the commit of a plugin that has a repository of its own. */
	if (identity->pins->plugin)
		return bndl__format(
			arena,
			"to approve it: %s%s%s --allow-run --dry-run --json, and if "
			"that names the commit %.12s, again with --expect and its digest",
			update, source ? " --ref " : "", source ? ref : "", commit);
	if (bndl__equal(ref, commit))
		return bndl__format(arena, "to approve it: %s --ref %s --allow-run", update,
				    commit);
	return bndl__format(arena,
			    "to approve just this commit: %s --ref %s --allow-run; "
			    "then, to follow %s again: %s --ref %s",
			    update, commit, ref, update, ref);
}

void bndl__refuse_unapproved(bndl_report *report, const bndl_artifact *artifact)
{
	bndl__error(report, BNDL_REFUSED, "code-withheld", NULL,
		    "the %s \"%s\" is withheld until the code of %s is approved",
		    bndl_kind_name(artifact->kind), artifact->name, artifact->owner->id)
		->hint = approve_pin_hint(&report->arena, artifact->owner->id);
}

const bndl__digest *bndl__require_consent(bndl_report *report, bndl_bundle *bundle,
					  const bndl__checkout *checkout, bndl__consent consent)
{
	bndl__arena *arena = &report->arena;
	const char *id = bundle->identity.id;
	code self = { report, arena, checkout };
	const bndl__digest digest = find_code(&self, bundle, consent.recorded != NULL);

	if (!self.descriptions.count)
		return NULL;
	if (is_approved_by(consent.recorded, &digest) || is_approved_by(consent.merged, &digest))
		return bndl__clone(arena, &digest, sizeof(digest));

	/* Every piece is named, however many there are: the user answers for all of them. */
	const char *pieces = bndl__join(arena, &self.descriptions, "; ");
	const char *review = bndl__concat(arena, "its files are in ", bundle->content, "");

	if (consent.approves) {
		bndl__note(report, "approves-code", NULL,
			   "applying this approves the code of %s: %s", id, pieces)
			->hint = review;
		return bndl__clone(arena, &digest, sizeof(digest));
	}
	if (consent.recorded) {
		bndl__error(report, BNDL_REFUSED, "code-changed", NULL,
			    "%s stays as it is, because its code, or a file that this can run, "
			    "is not what was approved: %s",
			    id, pieces)
			->hint = bndl__concat(arena, review, "; ",
					      approve_commit_hint(arena, &bundle->identity));
		return NULL;
	}
	bndl__warn(report, "code-withheld", NULL,
		   "the code of %s is withheld until it is approved: %s", id, pieces)
		->hint = bndl__concat(arena, review, "; ", approve_pin_hint(arena, id));
	*consent.unapproved = self.artifacts;
	bundle->artifacts = self.other_artifacts;
	bundle->tree = self.other_files;
	if (self.has_hidden_manifest) {
		bundle->identity.name = id;
		bundle->identity.description = NULL;
		bundle->identity.keywords = (bndl__list){ 0 };
	}
	return NULL;
}
