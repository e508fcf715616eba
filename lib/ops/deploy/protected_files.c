/* Finding the safety-critical files in the providers' folders that no bundle owns. */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/deploy/deployment.h"
#include "os/input.h"
#include "provider/names.h"
#include "source/load.h"

#include <string.h>

typedef struct folder_scan {
	bndl__session *session;
	const bndl__request *request;
	bndl__arena scratch;
	bndl__map on_record; /* the paths that some bundle owns */
	bndl__map scanned;   /* from a provider's folder to the list of what was found in it */
} folder_scan;

/* The artifact that a provider finds at path, which is a file or a skill's folder, if it is
 * safety-critical and nobody's; else NULL. */
static const bndl_artifact *read_if_protected(folder_scan *scan, bndl_kind kind, const char *name,
					      const char *path, bool is_folder)
{
	bndl__workspace *workspace = &scan->session->workspace;
	bndl_report *report = workspace->report;

	if (is_folder)
		path = bndl__path_join(&scan->scratch, path, BNDL__SKILL_NAME);

	const bndl__path_node *node =
		bndl__map_get(&scan->on_record, path) ?
			NULL :
			bndl__workspace_find(workspace, bndl__copy(&report->arena, path));

	if (!node || !bndl__is_file(&node->stat) || bndl__zone_of(node) != BNDL__ZONE_OPEN)
		return NULL;

	bndl_artifact found = { kind, bndl__copy(&report->arena, name),
				.file = bndl__node_file(workspace, node) };
	bndl__buffer text = bndl__buffer_new(&report->arena);
	size_t mark = report->diagnostics.count;
	int error = bndl__input_read(report, bndl__node_location(&scan->scratch, workspace, node),
				     BNDL__MAX_MARKDOWN_SIZE, &text, NULL);

	if (error && error != BNDL__OS_TOO_LARGE && error != BNDL__OS_DENIED)
		bndl__fail_os(report, error, node->path, "cannot read");
	if (!error && found.file) {
		bndl__read_artifact_head(report, &found, node->path, text.data,
					 bndl__utf8_valid_length(text.data, text.length));
		found.file->digest = bndl__digest_of(BNDL__HASH_CONTENT, text.data, text.length);
		found.file->digested = true;
	}
	bndl__report_divert(report, mark, NULL);
	bndl__buffer_free(&text);
	return found.safety_critical ? bndl__clone(&report->arena, &found, sizeof(found)) : NULL;
}

static void scan_folder(folder_scan *scan, const bndl__kind_spec *spec, bndl_kind kind,
			const char *below, bndl__list *found)
{
	bndl__workspace *workspace = &scan->session->workspace;
	const char *folder =
		*below ? bndl__path_join(&scan->scratch, spec->folder, below) : spec->folder;
	bndl__list dirents = { 0 };
	int error = bndl__input_list(
		workspace->report, &scan->scratch,
		bndl__path_resolve(&scan->scratch, workspace->folder,
				   bndl__without_tilde(&scan->scratch, workspace->home, folder)),
		&dirents);

	if (error && error != BNDL__OS_DENIED && !bndl__is_absent(error))
		bndl__fail_os(workspace->report, error, folder, "cannot list");
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		const char *name = bndl__path_join(&scan->scratch, below, dirent->name);
		const char *suffix = spec->suffix ? spec->suffix : "";

		if (spec->suffix && dirent->type == BNDL__FOLDER) {
			if (bndl__path_depth(name) < BNDL__MAX_FOLDER_DEPTH)
				scan_folder(scan, spec, kind, name, found);
		} else if (bndl__ends_with(name, suffix)) {
			bndl__list_add(&scan->scratch, found,
				       read_if_protected(
					       scan, kind,
					       bndl__copy_bytes(&scan->scratch, name,
								strlen(name) - strlen(suffix)),
					       bndl__path_join(&scan->scratch, spec->folder, name),
					       !spec->suffix));
		}
	}
}

/* Clients know agents, skills and commands by names that need not be those of their files. */
static void add_all_of_kind(folder_scan *scan, bndl__subject *subject, const bndl__kind_spec *spec,
			    bndl_kind kind)
{
	bndl__list *found = bndl__map_get(&scan->scanned, spec->folder);

	if (!found && (found = bndl__map_obtain(&scan->scratch, &scan->scanned, spec->folder,
						sizeof(*found))) != NULL)
		scan_folder(scan, spec, spec->suffix ? kind : BNDL_KIND_SKILL, "", found);
	if (found)
		bndl__list_extend(&scan->session->report->arena, &subject->protected_files.any,
				  found);
}

static void search_provider(folder_scan *scan, bndl__subject *subject,
			    const bndl__provider *provider)
{
	bool has_folder[BNDL__KIND_COUNT] = { false };

	for (bndl_kind kind = 0; (int)kind < BNDL__MARKDOWN_KINDS; kind++) {
		bndl__kind_spec spec = provider->kinds[kind];

		spec.folder = bndl__session_path(scan->session, provider, spec.folder);

		const bndl__path_node *node =
			spec.folder ? bndl__workspace_find(&scan->session->workspace, spec.folder) :
				      NULL;

		has_folder[kind] = node && bndl__is_folder(&node->stat) &&
				   bndl__zone_of(node) == BNDL__ZONE_OPEN;
		if (has_folder[kind])
			add_all_of_kind(scan, subject, &spec, kind);
	}
	BNDL__EACH (const bndl_artifact, artifact, &subject->bundle->artifacts) {
		const char *path =
			has_folder[artifact->kind] ?
				bndl__artifact_destination(&scan->scratch, provider, artifact->kind,
							   artifact->name) :
				NULL;

		path = bndl__session_path(scan->session, provider, path);
		if (path)
			bndl__list_add(&scan->session->report->arena, &subject->protected_files.any,
				       read_if_protected(scan, artifact->kind, artifact->name, path,
							 !provider->kinds[artifact->kind].suffix));
	}
}

static void add_paths(folder_scan *scan, const bndl__list *outputs)
{
	bndl__map_reserve(&scan->scratch, &scan->on_record, scan->on_record.count + outputs->count);
	BNDL__EACH (const bndl__output_record, record, outputs)
		bndl__map_put(&scan->scratch, &scan->on_record, record->path, record);
}

/* A file that another bundle has on record is judged by that bundle's artifacts instead. */
static void list_recorded_paths(folder_scan *scan)
{
	BNDL__FOR (request, &scan->request->bundles) {
		if (request->recorded)
			add_paths(scan, &request->recorded->outputs);
		else if (request->written)
			add_paths(scan, &request->written->outputs);
	}
}

/* The providers for which the bundle brings anything that its receipt does not show as deployed.
 * What is deployed already has been judged, so a run with nothing new reads no folder. */
static bndl__provider_set changed_for(folder_scan *scan, const bndl_bundle *bundle,
				      const bndl__receipt *receipt, bndl__provider_set providers)
{
	bndl__provider_set changed = 0;
	bndl__map recorded = { 0 };
	bndl__list files = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		bndl__list_add(&scan->scratch, &files, artifact->file);
	bndl__digest_files(scan->session, &files);
	if (!receipt || bundle->identity.overrides.count)
		return providers;
	bndl__map_reserve(&scan->scratch, &recorded, receipt->artifacts.count);
	BNDL__EACH (const bndl__artifact_record, record, &receipt->artifacts)
		bndl__map_put(&scan->scratch, &recorded, record->artifact->file->path, record);
	BNDL__EACH (const bndl__file, file, &files) {
		const bndl__artifact_record *old = bndl__map_get(&recorded, file->path);

		if (!old || !bndl__digest_equal(&old->artifact->file->digest, &file->digest))
			return providers;
		changed |= providers & ~(old->providers & ~old->yielded);
	}
	return changed;
}

void bndl__find_protected_files(bndl__deployment *deployment, const bndl__subjects *subjects)
{
	folder_scan scan = { deployment->session, deployment->request };

	BNDL__FOR (subject, subjects) {
		const bndl_bundle *bundle = subject->bundle;
		const bndl__bundle_request *request =
			bndl__find_bundle(scan.request, bundle->identity.id);
		bndl__provider_set providers =
			request && request->source == bundle ? request->refresh : 0;

		if (providers)
			providers = changed_for(&scan, bundle, subject->recorded, providers);
		if (providers && !scan.on_record.count)
			list_recorded_paths(&scan);
		BNDL__EACH_PROVIDER (slot, scan.request->slots, providers)
			if (slot->provider)
				search_provider(&scan, subject, slot->provider);
	}
	bndl__scratch_free(&scan.scratch, &deployment->report->arena);
}
