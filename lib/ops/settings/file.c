#include "ops/settings/file.h"

#include "base/path.h"
#include "base/str.h"
#include "format/json/writer.h"

#include <string.h>

#define OUR_SECTION "/bundlelife"

static bndl__file_edit *add_config(bndl__changeset *changeset, const bndl__project *project,
				   bndl__path_node *node, const char *text)
{
	const bndl__buffer *old = &project->config.text;
	bndl__file_edit *edit = bndl__changeset_edit(changeset, node, text);

	if (!edit)
		return NULL;
	edit->has_user_data = edit->derived = true;
	if (node ==
	    bndl__workspace_find(&changeset->session->workspace, project->config_location)) {
		const char *conflicted = project->conflicted_config;
		const bndl__version read =
			conflicted ? bndl__version_of(conflicted, strlen(conflicted)) :
				     bndl__version_of(old->data, old->length);

		edit->before = bndl__clone(&changeset->session->report->arena, &read, sizeof(read));
	}
	return edit;
}

/* A relocated root gets a copy of the config. If the copy there differed, it is backed up. */
static void add_mirror(bndl__changeset *changeset, const bndl__project *project,
		       const bndl__file_edit *primary)
{
	bndl__workspace *workspace = &changeset->session->workspace;
	const char *path = bndl__path_join(&workspace->report->arena, project->root,
					   bndl__path_name(BNDL__REGISTRY_FILE));
	bndl__path_node *mirror = bndl__workspace_name(workspace, path);
	bndl__version held;
	bndl__file_stat stat;

	if (!mirror || bndl__workspace_follow(workspace, mirror) == primary->node)
		return;
	if (mirror->error || (bndl__exists(&mirror->stat) && !bndl__is_file(&mirror->stat))) {
		bndl__fail_os(workspace->report,
			      mirror->error ? mirror->error : BNDL__OS_SPECIAL_FILE, path,
			      "cannot mirror the registry");
		return;
	}

	/* The root was not judged if it did not exist when the project was opened. */
	bool is_mirrored = bndl__is_folder(&mirror->parent->stat) &&
			   bndl__may_write(workspace->report, &project->trust, project->root,
					   "the artifact root");
	bndl__file_edit *edit =
		is_mirrored ? add_config(changeset, project, mirror, primary->text) : NULL;

	if (edit && bndl__exists(&mirror->stat) && !edit->before)
		edit->backed_up = !primary->before ||
				  bndl__read_version(workspace->handle, mirror->path,
						     BNDL__HASH_CONTENT, &held, &stat) != 0 ||
				  !bndl__digest_equal(&held.digest, &primary->before->digest);
}

bndl__file_edit *bndl__write_config(bndl__changeset *changeset, const char *text)
{
	const bndl__project *project = &changeset->session->project;
	bndl__path_node *node =
		text ? bndl__workspace_reach(&changeset->session->workspace, BNDL__REGISTRY_FILE) :
		       NULL;
	bndl__file_edit *primary = node ? add_config(changeset, project, node, text) : NULL;

	if (primary && !project->root_is_refused)
		add_mirror(changeset, project, primary);
	return primary;
}

void bndl__config_append(bndl__arena *arena, bndl__document *document, const char *pointer,
			 const char *item)
{
	bndl__entry_key key = { BNDL__JSON_ITEM, pointer, item };

	if (!document)
		return;
	/* A key also finds the items that merely contain the string, so step past those. */
	while (bndl__document_find(document, &key, NULL) == BNDL__ENTRY_PRESENT)
		key.ordinal++;
	bndl__document_set(document, &key, bndl__json_quote(arena, item));
}

size_t bndl__config_take_out(bndl__arena *arena, bndl__document *document, const char *pointer,
			     const char *item)
{
	const char *literal = bndl__json_quote(arena, item);
	const char *held;
	size_t count = 0;

	for (bndl__entry_key key = { BNDL__JSON_ITEM, pointer, item };
	     bndl__document_find(document, &key, &held) == BNDL__ENTRY_PRESENT; key.ordinal++) {
		if (bndl__same_json(arena, held, literal)) {
			bndl__document_remove(document, &key);
			count++;
		}
	}
	return count;
}

void bndl__apply_setting_change(bndl__arena *arena, bndl__document *document,
				const bndl__setting_change *change)
{
	const char *pointer =
		*change->setting ? bndl__pointer_to(arena, OUR_SECTION, change->setting) : "";
	const bndl__entry_key member = { BNDL__JSON_MEMBER, pointer, change->name };
	const char *old;

	if (!document)
		return;
	if (change->edit == BNDL_CONFIG_ADD) {
		bndl__config_append(arena, document, pointer, change->name);
	} else if (change->edit == BNDL_CONFIG_SET) {
		if (bndl__document_find(document, &member, &old) != BNDL__ENTRY_PRESENT ||
		    !bndl__same_json(arena, old, change->json))
			bndl__document_set(document, &member, change->json);
	} else {
		if (change->is_member)
			bndl__document_remove(document, &member);
		else
			bndl__config_take_out(arena, document, pointer, change->name);
		bndl__document_prune(document, pointer);
		bndl__document_prune(document, OUR_SECTION);
	}
}

/* The path from one absolute folder to another, with ".." where it must go up. */
static const char *path_between(bndl__arena *arena, const char *from, const char *to)
{
	const char *up = "";

	for (; !arena->failed && !bndl__path_below(from, to); from = bndl__path_parent(arena, from))
		up = bndl__path_join(arena, up, "..");
	return arena->failed ? "" : bndl__path_join(arena, up, bndl__path_below(from, to));
}

const char *bndl__folder_setting(bndl__session *session, const char *key, const char *typed,
				 const char *real)
{
	bndl_report *report = session->report;
	bndl__arena *arena = &report->arena;
	const bndl__project *project = &session->project;
	const bndl_context *context = project->context;
	const char *inside = bndl__path_below(project->folder, real);
	const char *setting = bndl__trim(arena, typed);

	if (inside)
		setting = *inside ? inside : ".";
	else if (context->user)
		setting = bndl__with_tilde(
			arena, context->user->home,
			bndl__expand_path(arena, context, context->folder, setting));
	else if (*setting != '/' && !bndl__path_below("~", setting))
		setting = path_between(arena, project->folder,
				       bndl__expand_path(arena, context, context->folder, setting));

	/* The setting must read back as the same folder, although it is trimmed and "~" is
	 * expanded. */
	const bndl__path_node *node = bndl__workspace_find(
		&session->workspace, bndl__expand_path(arena, context, project->folder, setting));

	if (!node || !bndl__is_clean_name(setting) ||
	    !bndl__equal(bndl__node_location(arena, &session->workspace, node), real)) {
		bndl__error(report, BNDL_REFUSED, "destination-refused", setting,
			    "this name cannot be kept in bundlelife.%s", key)
			->hint =
			"use a name in UTF-8 that is not \"~\" and has no space at either end";
		return NULL;
	}
	if (*setting == '/' && !context->user)
		bndl__note(
			report, bndl__equal(key, "corpora") ? "corpus-outside" : "source-outside",
			setting,
			"goes into bundlelife.%s as an absolute path, which every clone then needs",
			key)
			->hint =
			"a path such as ../name or ~/name may suit others better: see bundlectl config";
	return setting;
}
