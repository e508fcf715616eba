/* The source files that a save writes, and the local bundle that takes copies of others' artifacts.
 */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/save/save.h"
#include "ops/scaffold/files.h"
#include "os/input.h"
#include "plan/privacy.h"
#include "plan/step.h"
#include "project/git/ignore.h"
#include "provider/forms.h"
#include "source/load.h"
#include "source/manifest.h"

#include <string.h>

bndl_diagnostic *bndl__refuse_edit(bndl__saver *saver, const bndl__edit *edit, const char *why)
{
	bndl__arena *arena = &saver->report->arena;
	const bndl__claim claim = { .request = edit->bundle, .output = edit->output };
	const bndl__list sources = bndl__sources_of(arena, &claim);
	bndl_diagnostic *error = bndl__error(saver->report, BNDL_REFUSED, "not-saved", edit->path,
					     "not saved: %s", why);

	error->bundle = edit->bundle->id;
	if (edit->step && bndl__is_entry(edit->step))
		error->field = bndl__entry_name(arena, &edit->step->entry);
	if (edit->step && sources.count && !saver->into)
		error->hint = bndl__format(
			arena, "make the change in %s, then run bundlectl use --force",
			sources.count == 1 ? (const char *)sources.items[0] : "the bundle's rules");
	return error;
}

const char *bndl__read_node(bndl__saver *saver, const bndl__path_node *node, size_t *length)
{
	const bndl__recipe copy = { .file = bndl__node_file(&saver->session->workspace, node) };
	bndl__buffer bytes = bndl__buffer_new(&saver->report->arena);
	const bndl__path_node *failed = node;
	bool is_read = false;

	while (failed && !failed->error)
		failed = failed->parent;
	if (failed)
		bndl__fail_os(saver->report, failed->error, failed->path, "cannot examine");
	else if (node->stat.size > BNDL__MAX_JSON_SIZE)
		bndl__error(saver->report, BNDL_LIMIT, "file-too-large", node->path,
			    "larger than the limit of %zu MiB for saving",
			    BNDL__MAX_JSON_SIZE / BNDL__MIB)
			->hint = "copy it into the bundle yourself";
	else
		is_read = bndl__assemble(saver->report, &copy, &bytes);
	*length = bytes.length;

	const char *text = bndl__buffer_keep(&bytes);

	return is_read && !saver->report->arena.failed ? text : NULL;
}

static const char *location_of(bndl__saver *saver, const bndl__path_node *node)
{
	return bndl__node_location(&saver->report->arena, &saver->session->workspace, node);
}

bool bndl__git_would_commit(bndl__saver *saver, const bndl__path_node *node)
{
	bndl__git *git = bndl__session_git(saver->session);

	return bndl__git_repository(git, location_of(saver, node->parent)) &&
	       !bndl__git_is_ignored(git, location_of(saver, node));
}

bool bndl__may_carry(bndl__saver *saver, const bndl__edit *edit, const bndl__source_file *file,
		     const char *secret)
{
	bool is_for_user = saver->session->workspace.home;

	if (!secret || !(is_for_user || bndl__git_would_commit(saver, file->node)))
		return true;
	if (!bndl__require_index(saver->session))
		return false;
	if (bndl__is_tracked(saver->session, edit->node))
		return true;
	bndl__refuse_edit(saver, edit,
			  bndl__format(&saver->report->arena, "it has %s, and %s %s", secret,
				       is_for_user ? "others may get to read" : "git would commit",
				       file->node->path))
		->hint =
		"refer to an environment variable in its place; if it is no secret, make the change in the source";
	return false;
}

bndl__source_file *bndl__open_source(bndl__saver *saver, bndl_bundle *bundle, const char *path)
{
	bndl__arena *arena = &saver->report->arena;
	bndl__path_node *node = bndl__workspace_find(&saver->session->workspace,
						     bndl__path_join(arena, bundle->content, path));
	bndl__source_file *file =
		node ? bndl__map_obtain(arena, &saver->by_path, node->path, sizeof(*file)) : NULL;

	if (!file || file->node)
		return file;
	if (node->error) {
		bndl__fail_os(saver->report, node->error, node->path, "cannot examine");
		return NULL;
	}
	if (!bndl__path_below(bundle->folder, location_of(saver, node))) {
		bndl__error(saver->report, BNDL_INVALID, "link-outside", node->path,
			    "a link leads here, out of the bundle %s", bundle->identity.id);
		return NULL;
	}
	if (bndl__exists(&node->stat)) {
		file->text = file->before = bndl__read_node(saver, node, &file->before_length);
		file->length = file->before_length;
		file->original = &node->stat;
		if (!file->before)
			return NULL;
	}
	file->bundle = bundle;
	file->node = node;
	return file;
}

bool bndl__set_source(bndl__saver *saver, bndl__source_file *file, const bndl__edit *edit,
		      const char *text, size_t length)
{
	bndl__arena *arena = &saver->report->arena;
	bool is_listed = file->text != file->before;
	bool is_same =
		file->text && length == file->length && memcmp(text, file->text, length) == 0;

	if (edit && file->edit && file->edit != edit && !is_same) {
		bndl__error(saver->report, BNDL_CONFLICT, "edits-differ", edit->path,
			    "not saved: %s was edited in another way, and both come from %s",
			    file->edit->path, file->node->path)
			->hint = "make both edits in one of them, and save only that";
		return false;
	}
	file->edit = edit;
	if (is_same)
		return true;
	if (!bndl__may_write(saver->report, &saver->session->project.trust,
			     location_of(saver, file->node), "the source"))
		return false;
	file->text = text;
	file->length = length;
	if (!is_listed)
		BNDL__ADD(arena, &saver->sources, file);
	return !arena->failed;
}

/* A local artifact shadows an upstream one by itself. With any other it would clash, so that one is
 * disabled. */
bool bndl__give_way(bndl__saver *saver, const bndl__edit *edit, const bndl_artifact *artifact)
{
	size_t mark = saver->report->diagnostics.count;

	if (bndl__is_upstream(artifact->owner))
		return true;
	if (bndl__origin_of(&saver->into->identity)->is_private)
		bndl__refuse_edit(saver, edit,
				  "a personal bundle cannot replace the team's artifact")
			->hint = "name a bundle of the project";
	else
		bndl__deployment_disable(&saver->deployment, artifact);
	return !bndl__failed_since(saver->report, mark);
}

/* Where the bundle that overrides an artifact keeps one of its files. */
static const char *override_path(bndl__arena *arena, const bndl_artifact *artifact,
				 const char *path)
{
	const char *folder = bndl__kind_plural(artifact->kind);

	if (bndl__path_below(BNDL__NATIVE_FOLDER, path))
		return path;
	if (artifact->kind == BNDL_KIND_SKILL) {
		const char *home = bndl__path_parent(arena, artifact->file->path);
		const char *below = *home ? bndl__path_below(home, path) : path;

		return bndl__format(arena, "%s/%s/%s", folder, artifact->name,
				    below ? below : bndl__path_name(path));
	}

	const bndl__form form = bndl__identify_by_suffix(arena, bndl__path_name(path)).form;

	return bndl__format(arena, "%s/%s%s", folder, artifact->name,
			    form.provider ? form.spec->suffix : ".md");
}

/* Gives the overriding bundle a copy of a file, unless this save has done so already. */
static bndl__source_file *copy_file(bndl__saver *saver, const bndl__edit *edit,
				    const bndl_artifact *artifact, const char *path)
{
	const bndl__source_file *from = bndl__open_source(saver, edit->bundle->source, path);
	bndl__source_file *to =
		from ? bndl__open_source(saver, saver->into,
					 override_path(&saver->report->arena, artifact, path)) :
		       NULL;

	if (to && to->before) {
		bndl__refuse_edit(
			saver, edit,
			bndl__concat(&saver->report->arena, to->node->path, " exists already", ""))
			->hint = "run bundlectl use, or name another bundle";
		return NULL;
	}
	if (!to || to->text || !from->before)
		return to;
	to->original = from->original;
	return bndl__set_source(saver, to, NULL, from->before, from->before_length) ? to : NULL;
}

/* What the first pass wanted deployed for a file of the edited skill, or NULL. */
static const char *deployed_text(bndl__saver *saver, const bndl__edit *edit,
				 const bndl_artifact *skill, const bndl__file *file)
{
	bndl__arena *arena = &saver->report->arena;
	const char *home = bndl__path_parent(arena, skill->file->path);
	const char *edited =
		*home ? bndl__path_below(home, edit->output->source) : edit->output->source;
	const char *wanted = *home ? bndl__path_below(home, file->path) : file->path;

	if (!edited || !wanted || !bndl__ends_with(edit->output->path, edited))
		return NULL;

	const char *folder = bndl__copy_bytes(arena, edit->output->path,
					      strlen(edit->output->path) - strlen(edited));
	const bndl__path_node *node = bndl__workspace_find(&saver->session->workspace,
							   bndl__concat(arena, folder, wanted, ""));
	const bndl__claim *claim =
		node && node->target_file ? node->target_file->whole.outcome.winner : NULL;

	if (!claim)
		return NULL;

	bndl__buffer bytes = bndl__buffer_new(arena);
	bool is_read = bndl__assemble(saver->report, &claim->output->content, &bytes);
	const char *text = bndl__buffer_keep(&bytes);

	return is_read ? text : NULL;
}

/* Copies a file of the artifact. A reference such as "plugin:name" means nothing in another bundle,
 * so the copy has it as it was deployed. One into the original's tree cannot be kept: the tree goes
 * when nothing in its own bundle refers to it. */
static bool copy_original(bndl__saver *saver, const bndl__edit *edit, const bndl_artifact *artifact,
			  const bndl__file *file)
{
	bndl__arena *arena = &saver->report->arena;
	bndl__source_file *copy = copy_file(saver, edit, artifact, file->path);
	bool is_skill = artifact->kind == BNDL_KIND_SKILL;

	if (!copy || !file->has_references || copy->edit)
		return copy != NULL;

	const char *text = is_skill ? deployed_text(saver, edit, artifact, file) : edit->written;
	/* A link from .agents/skills does not pass through .agents. */
	const char *tree =
		bndl__path_join(arena, bndl__path_name(BNDL__TREES_FOLDER), edit->bundle->id);

	if (!text || strstr(text, tree)) {
		bndl__refuse_edit(
			saver, edit,
			bndl__format(arena,
				     "%s refers to other files of %s, which a copy would lose",
				     file->path, edit->bundle->id))
			->hint =
			"make the change in a copy of the whole source, and add that in its place";
		return false;
	}
	return !is_skill || bndl__set_source(saver, copy, NULL, text, strlen(text));
}

bndl__source_file *bndl__source_for_edit(bndl__saver *saver, const bndl__edit *edit,
					 const bndl_artifact *artifact, const char *path)
{
	if (!saver->into)
		return bndl__open_source(saver, edit->bundle->source, path);
	if (!artifact || artifact->kind >= BNDL__MARKDOWN_KINDS) {
		bndl__refuse_edit(saver, edit,
				  "it is no artifact that another bundle can override");
		return NULL;
	}
	if (!bndl__give_way(saver, edit, artifact))
		return NULL;
	if ((artifact->kind == BNDL_KIND_SKILL || bndl__equal(path, artifact->file->path)) &&
	    !copy_original(saver, edit, artifact, artifact->file))
		return NULL;
	BNDL__EACH (const bndl__support_file, support, &artifact->support)
		if (!copy_original(saver, edit, artifact, support->file))
			return NULL;
	return copy_file(saver, edit, artifact, path);
}

/* A new extension, which has only its manifest, and that only in memory. */
static bndl_bundle *make_bundle(bndl__saver *saver, const char *id)
{
	bndl__arena *arena = &saver->report->arena;
	const bndl__project *project = &saver->session->project;
	const char *path = bndl__format(arena, "%s/%s/%s", project->root,
					bndl__type_plural(BNDL_TYPE_EXTENSION), id);
	const bndl__path_node *folder = bndl__workspace_find(&saver->session->workspace, path);
	bndl_bundle *bundle =
		folder ? bndl__new_bundle(arena, project, location_of(saver, folder), path) : NULL;
	const bndl__list files = bndl__scaffold(
		arena, &(bndl__blueprint){ id, BNDL_TYPE_EXTENSION, BNDL__STARTER_MINIMAL, "1.0.0",
					   "Edited copies of other bundles' artifacts" });
	const bndl__pair *manifest = bndl__list_at(&files, 0);

	if (!bundle || !manifest)
		return NULL;
	if (bndl__exists(&folder->stat)) {
		bndl__error(saver->report, BNDL_CONFLICT, "id-taken", folder->path,
			    "is in the way of the new bundle")
			->hint = "choose another name";
		return NULL;
	}
	bundle->content = bundle->folder;
	bundle->identity.recorded_path =
		bndl__format(arena, ".aiwg/%s/%s/", bndl__type_plural(BNDL_TYPE_EXTENSION), id);

	bndl__source_file *file = bndl__open_source(saver, bundle, manifest->name);

	if (!file || !bndl__set_source(saver, file, NULL, manifest->value, strlen(manifest->value)))
		return NULL;
	bndl__overlay_put(saver->report, location_of(saver, file->node), file->text, file->length,
			  NULL);
	bndl__read_manifest(saver->report, bundle, false);
	if (bundle->invalid)
		bndl__report_include(saver->report, &bundle->findings, false);
	bndl__list_add(arena, &saver->deployment.sources.local, bundle);
	return bundle;
}

bool bndl__open_override_bundle(bndl__saver *saver, const char *id)
{
	const bndl__deployment *deployment = &saver->deployment;
	const bndl__bundle_request *known = bndl__find_bundle(deployment->request, id);
	bndl_report *report = saver->report;

	saver->into = bndl__local_source(&deployment->sources, id);
	if (saver->into && saver->into->invalid)
		bndl__report_include(report, &saver->into->findings, false);
	else if (saver->into)
		return true;
	else if (!bndl__is_bundle_id(id))
		bndl__error(report, BNDL_INVALID, "bad-name", NULL, "\"%s\" is not a bundle's id",
			    id)
			->hint = "try one like team-rules";
	else if (known || bndl__find_source(deployment, id))
		bndl__error(report, BNDL_CONFLICT, "id-taken", NULL,
			    "\"%s\" is not a local bundle that can take artifacts", id)
			->hint = "name a local bundle, or a new one";
	else if (deployment->sources.local.count >= BNDL__MAX_LOCAL_BUNDLES)
		bndl__error(report, BNDL_LIMIT, "too-many-bundles", NULL,
			    "no bundle can be added to the limit of %d", BNDL__MAX_LOCAL_BUNDLES)
			->hint = "name a local bundle that exists";
	else
		saver->into = make_bundle(saver, id);
	return saver->into && !saver->into->invalid;
}

bool bndl__may_save(bndl__saver *saver, const bndl__edit *edit)
{
	const char *id = edit->bundle->id;
	bndl__arena *arena = &saver->report->arena;
	bool is_ours = bndl__is_editable(edit->bundle);

	if (bndl__equal(id, BNDL__QUICKREF_ID))
		bndl__refuse_edit(saver, edit, "it is generated")->hint =
			"change .aiwg/quickref.json, then run bundlectl use --force";
	else if (!edit->output || !edit->provider)
		bndl__refuse_edit(saver, edit, "its bundle cannot deploy it now")->hint =
			"bundlectl doctor says why";
	else if (!is_ours && !saver->into)
		bndl__refuse_edit(saver, edit,
				  bndl__concat(arena, id, " is not this project's to edit", ""))
			->hint = "save it as an override in a local bundle, with --into NAME";
	else if (is_ours && saver->into)
		bndl__refuse_edit(
			saver, edit,
			bndl__concat(arena, id, " is a local bundle, and needs no override", ""))
			->hint = "leave out --into";
	else
		return true;
	return false;
}
