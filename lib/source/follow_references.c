/* The last step of loading a bundle: where the references in its hooks, servers and texts lead. */
#include "base/str.h"
#include "source/findings.h"
#include "source/load.h"
#include "source/loader.h"

#include <string.h>

typedef struct follower {
	bndl_report *report;
	bndl__arena *arena;
	bndl__loader *loader;
	bndl_bundle *bundle;
	bndl__tree tree;
	bndl__map artifacts; /* by the paths of their files, and of the folders above those */
	bndl__map
		looked_up; /* the other paths that were looked for on disk: `present` or `absent` */
	bndl__list scans;  /* of bndl__referrer: the files of the tree that are being scanned */
} follower;

typedef enum outcome {
	LEFT_ALONE, /* it is no reference to the bundle, or it works as it is after deploying */
	REWRITTEN,
	BROKEN
} outcome;

static const char present[] = "present";
static const char absent[] = "absent";

/* The folder of the skill that the text belongs to, or NULL. */
static const char *skill_folder(follower *self, const bndl__referrer *text)
{
	return text->artifact && text->artifact->kind == BNDL_KIND_SKILL ?
		       bndl__path_parent(self->arena, text->artifact->file->path) :
		       NULL;
}

/* The artifact that has a file at or below the path, or NULL. */
static const bndl_artifact *artifact_at(follower *self, const char *path)
{
	if (self->artifacts.count)
		return bndl__map_get(&self->artifacts, path);
	BNDL__EACH (const bndl_artifact, artifact, &self->bundle->artifacts) {
		if (artifact->kind <= BNDL_KIND_RULE)
			bndl__note_path(self->arena, &self->artifacts, artifact->file->path,
					artifact);
		BNDL__EACH (const bndl__support_file, support, &artifact->support)
			bndl__note_path(self->arena, &self->artifacts, support->file->path,
					artifact);
	}
	return bndl__map_get(&self->artifacts, path);
}

/* The disk is asked last, and once for each path. */
static bool exists(follower *self, const char *path)
{
	bndl__loader *loader = self->loader;

	if (!*path || bndl__map_get(&self->tree.paths, path) || artifact_at(self, path))
		return true;

	const char *answer = bndl__map_get(&self->looked_up, path);

	if (!answer) {
		const bndl__found *found =
			bndl__list_has_string(&loader->top, bndl__copy_bytes(self->arena, path,
									     strcspn(path, "/"))) ?
				bndl__find_quietly(self->report, self->bundle, &loader->walk,
						   &loader->content, path) :
				NULL;

		answer = found && found->type != BNDL__FOUND_REFUSED ? present : absent;
		bndl__map_put(self->arena, &self->looked_up, path, answer);
	}
	return answer == present;
}

/* The path in the bundle that a reference names, or NULL if it leaves the bundle. Of a path that a
 * variable or a wildcard completes, only the folder is known. */
static const char *path_of(follower *self, const bndl__stored_reference *reference,
			   const char *folder)
{
	const char *slash = strrchr(reference->target, '/');
	size_t length = !reference->is_partial ? strlen(reference->target) :
			slash                  ? (size_t)(slash - reference->target) :
						 0;

	return bndl__reference_path(self->arena, reference->target,
				    &(bndl__reference){ .kind = reference->kind, .end = length },
				    folder);
}

/* Grows the tree for a path, and says whether the path is then in it. */
static outcome bring_into_tree(follower *self, const char *path)
{
	bndl__grow_tree(self->report, &self->tree, path);
	return !*path || bndl__map_get(&self->tree.paths, path) ? REWRITTEN : BROKEN;
}

static bool lies_in(const char *folder, const char *path)
{
	return folder && (!*folder || bndl__path_below(folder, path));
}

/* Much text that looks like a relative path is an example, or means a file of the project. So one
 * that leads nowhere is a fault only in a link that climbs, or that names a file of its own skill.
 */
static outcome follow_relative(follower *self, const bndl__referrer *text,
			       const bndl__stored_reference *reference)
{
	const char *skill = skill_folder(self, text);
	const char *folder = reference->kind == BNDL__REFERENCE_SKILL ?
				     skill :
				     bndl__path_parent(self->arena, text->file->path);
	const char *path = folder ? path_of(self, reference, folder) : NULL;
	bool is_meant = reference->kind == BNDL__REFERENCE_SKILL ||
			(reference->is_link && bndl__is_markdown(text->file->path) &&
			 (bndl__starts_with(reference->target, "../") ||
			  (skill && strchr(bndl__path_name(reference->target), '.'))));

	if (!folder)
		return LEFT_ALONE;
	if (!path || !exists(self, path))
		return is_meant ? BROKEN : LEFT_ALONE;
	if (lies_in(skill, path))
		return reference->kind == BNDL__REFERENCE_SKILL ? REWRITTEN : LEFT_ALONE;

	/* As in "cd ../..", which says nothing about any file. */
	if (reference->kind == BNDL__REFERENCE_RELATIVE && lies_in(path, folder))
		return LEFT_ALONE;

	/* A bundle with a manifest is written for being deployed, with each kind in one folder. */
	const bndl_artifact *target =
		self->bundle->components || !text->artifact ? NULL : artifact_at(self, path);

	if (target && target->kind == text->artifact->kind)
		return reference->kind == BNDL__REFERENCE_SKILL ? REWRITTEN : LEFT_ALONE;
	if (bring_into_tree(self, path) == BROKEN)
		return is_meant ? BROKEN : LEFT_ALONE;
	return text->artifact ? REWRITTEN : LEFT_ALONE;
}

static outcome follow(follower *self, const bndl__referrer *text,
		      const bndl__stored_reference *reference)
{
	const char *target = reference->target;

	if (reference->kind == BNDL__REFERENCE_DATA || reference->kind == BNDL__REFERENCE_NAME)
		return REWRITTEN;
	if (reference->kind == BNDL__REFERENCE_RELATIVE || reference->kind == BNDL__REFERENCE_SKILL)
		return follow_relative(self, text, reference);
	if (reference->kind == BNDL__REFERENCE_HOME &&
	    !bndl__list_has_string(&self->bundle->top_folders,
				   bndl__copy_bytes(self->arena, target, strcspn(target, "/"))))
		return LEFT_ALONE;

	const char *path = path_of(self, reference, "");

	/* The variable is rewritten even so, and the script may be about to make the file. */
	if (!path || !exists(self, path)) {
		bndl__grow_tree(self->report, &self->tree, path);
		return BROKEN;
	}
	return bring_into_tree(self, path);
}

static void warn_broken(follower *self, const bndl__referrer *text,
			const bndl__stored_reference *first, size_t count)
{
	static const char *const openings[] = { [BNDL__REFERENCE_ROOT] = "${CLAUDE_PLUGIN_ROOT}/",
						[BNDL__REFERENCE_SKILL] = "${CLAUDE_SKILL_DIR}/",
						[BNDL__REFERENCE_HOME] = "~/.claude/",
						[BNDL__REFERENCE_RELATIVE] = "" };
	const bndl_artifact *artifact = text->artifact;
	bool is_declared = artifact->kind > BNDL_KIND_RULE;
	bndl_diagnostic *warning = bndl__warn(
		self->report, "reference-broken",
		bndl__walk_display_path(self->arena, &self->loader->walk, text->file->location),
		"%s%s%s leads to no file of the bundle%s",
		is_declared ? bndl__format(self->arena, "in the %s %s, ",
					   bndl_kind_name(artifact->kind), artifact->name) :
			      "",
		openings[first->kind], first->target,
		count > 1 ? bndl__format(self->arena, "; it is the first of %zu such references",
					 count) :
			    "");

	warning->position.line = is_declared ? 0 : first->line;
	warning->hint = "correct the path, or add the file to the bundle";
}

/* Follows each reference of a text, and returns whether any is to be rewritten. An upstream's
 * broken references are not reported, and neither are those of a file that is only in the tree. */
static bool follow_all(follower *self, bndl__referrer text)
{
	bndl__stored_reference first_broken = { 0 };
	size_t broken = 0;
	bool is_rewritten = false;

	for (bndl__stored_reference reference;
	     bndl__take_reference(&text, &reference) && !self->arena->failed;) {
		bool is_relative = reference.kind == BNDL__REFERENCE_RELATIVE;

		/* A hook or a server runs in the project, so its relative paths are the project's.
		 */
		if (is_relative && text.artifact && text.artifact->kind > BNDL_KIND_RULE)
			continue;

		outcome result = follow(self, &text, &reference);

		is_rewritten |= result == REWRITTEN || (result == BROKEN && !is_relative);
		if (result == BROKEN && !broken++)
			first_broken = reference;
	}
	if (broken && text.artifact && !bndl__is_upstream(&self->bundle->identity))
		warn_broken(self, &text, &first_broken, broken);
	return is_rewritten;
}

static void put_values(bndl__buffer *out, const bndl__list *pairs)
{
	BNDL__EACH (const bndl__pair, pair, pairs)
		bndl__put_format(out, "%s\n", pair->value ? pair->value : "");
}

/* Follows the references in all the strings of a hook or a server. */
static void follow_declared(follower *self, bndl_artifact *artifact)
{
	const bndl__hook *hook = artifact->hook;
	const bndl__server *server = artifact->server;
	const char *command = hook ? hook->command : server->command;
	bndl__referrer referrer = { artifact->file, artifact };
	bndl__buffer text = bndl__buffer_new(self->arena);

	bndl__put_format(&text, "%s\n%s\n", command ? command : "",
			 bndl__join(self->arena, hook ? &hook->args : &server->args, "\n"));
	put_values(&text, hook ? &hook->extras : &server->extras);
	if (!hook) {
		put_values(&text, &server->env);
		put_values(&text, &server->headers);
	}
	bndl__scan_text(self->arena, self->loader, &referrer, text.data, text.length);
	bndl__buffer_free(&text);
	follow_all(self, referrer);
}

static void scan_job(bndl_report *worker, size_t index, void *data)
{
	const follower *self = data;

	bndl__scan_file(worker, self->loader, self->scans.items[index]);
}

/* Whether a file may be run by itself or by a shell, as far as can be told without reading it. */
static bool may_be_script(const bndl__file *file)
{
	return !strchr(bndl__path_name(file->path), '.') || bndl__is_executable(&file->stat) ||
	       bndl__has_shell_suffix(file->path);
}

/* The texts of the tree have references too. Where the tree is only what is referred to, those of
 * its scripts count as well, and it grows until all that it refers to is in it. */
static void follow_tree(follower *self, const bndl_context *context)
{
	const bndl__components *components = self->bundle->components;
	bool may_grow = !components || components->extent == BNDL__TREE_REFERRED;
	const bndl__list *tree = &self->bundle->tree;

	for (size_t next = 0; next < tree->count && !bndl__halted(self->report);) {
		self->scans = (bndl__list){ 0 };
		for (; next < tree->count; next++) {
			const bndl__referrer text = { tree->items[next] };

			if (may_grow || bndl__is_markdown(text.file->path) ||
			    may_be_script(text.file))
				bndl__list_add_copy(self->arena, &self->scans, &text, sizeof(text));
		}
		bndl__parallel(self->report, &context->run_options,
			       (bndl__batch){ BNDL_PHASE_READ, self->scans.count, scan_job, self });
		BNDL__EACH (const bndl__referrer, text, &self->scans) {
			bool is_markdown = bndl__is_markdown(text->file->path);

			if (may_grow || is_markdown)
				text->file->has_references = follow_all(self, *text) && is_markdown;
		}
	}
}

void bndl__follow_references(bndl_report *report, const bndl_context *context, bndl__loader *loader,
			     const bndl__list *referrers)
{
	bndl_bundle *bundle = loader->bundle;
	follower self = { report, &report->arena, loader, bundle, { .loader = loader } };

	if (bundle->tree.count || bundle->wants_tree)
		bndl__grow_tree(report, &self.tree, NULL);
	BNDL__EACH (bndl_artifact, artifact, &loader->declared)
		follow_declared(&self, artifact);
	BNDL__EACH (const bndl__referrer, text, referrers) {
		text->file->has_references = follow_all(&self, *text);
		if (text->file->has_references && text->file == text->artifact->file)
			text->artifact->body_traits |= BNDL__BODY_REFERENCES;
	}
	follow_tree(&self, context);
	bndl__sort_files(&bundle->tree);

	/* A part of a tree is of no use, and must not replace a whole one. */
	if (bndl__walk_overflowed(&self.tree.walk))
		bundle->is_strict = true;
}
