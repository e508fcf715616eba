/* A file that is as AIWG recorded it goes into the receipt with the digest that it has now. Any
 * other gets AIWG's hash, so that the planner sees it as edited, or zero if AIWG has none. */
#include "aiwg/claim.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "provider/features.h"
#include "source/load.h"

#include <string.h>

#define MARKER "aiwg:managed "

/* A file as it is now, compared with the hashes that AIWG has for it. */
typedef struct deployed_file {
	const char *path;
	const bndl__path_node *node;
	const char *hashes[2]; /* either may be NULL */
	bndl__digest present;
	bool was_read;
	bool is_pristine;
	bool has_marker;
} deployed_file;

const char *bndl__source_ending(bndl_kind kind)
{
	return kind == BNDL_KIND_SKILL ? "/" BNDL__SKILL_NAME : ".md";
}

bool bndl__start_receipt(bndl__receipt_builder *builder, bndl__takeover *takeover, const char *id)
{
	bndl__arena *arena = &takeover->workspace->report->arena;
	const bndl__identity identity = { bndl__copy(arena, id),
					  .display_path = takeover->config->display_path };

	if (!bndl__path_is_plain(id) || strchr(id, '/') || *id == '.')
		return false;
	*builder = (bndl__receipt_builder){ takeover,
					    bndl__clone(arena, &identity, sizeof(identity)) };
	builder->receipt =
		bndl__clone(arena, &(bndl__receipt){ builder->identity, .is_from_aiwg = true },
			    sizeof(bndl__receipt));
	return builder->identity && builder->receipt;
}

/* Indexes the files of our own receipts, which come before those that were taken over. */
static void index_owned(bndl__takeover *takeover)
{
	bndl__workspace *workspace = takeover->workspace;

	BNDL__EACH (const bndl__receipt, receipt, &takeover->state->receipts) {
		if (!receipt->node)
			break;
		BNDL__EACH (const bndl__output_record, output_record, &receipt->outputs) {
			const bndl__path_node *owned =
				bndl__workspace_find(workspace, output_record->path);

			if (owned)
				bndl__map_put(&workspace->report->arena, &takeover->owned,
					      owned->path, owned);
		}
	}
	takeover->knows_owned = true;
}

static bool is_owned(bndl__takeover *takeover, const bndl__path_node *node)
{
	if (!takeover->knows_owned)
		index_owned(takeover);
	return bndl__map_get(&takeover->owned, node->path) != NULL;
}

/* The result has a node only if there is a file at the path that may be claimed. */
static deployed_file find_claimable(bndl__takeover *takeover, const char *path)
{
	bndl__workspace *workspace = takeover->workspace;
	const bndl__path_node *node = NULL;

	if (bndl__path_is_plain(path) && bndl__is_aiwg_path(path, BNDL__WHOLE_FILE))
		node = bndl__project_file(workspace, path);
	if (node && (is_owned(takeover, node) || bndl__is_bare_source(workspace, node->path)))
		node = NULL;
	return (deployed_file){ path, node };
}

bool bndl__is_claimable(bndl__takeover *takeover, const char *path)
{
	return find_claimable(takeover, path).node != NULL;
}

static void compare(deployed_file *file, const bndl__digest *digest)
{
	bndl__digest expected;

	for (size_t i = 0; i < BNDL__COUNT(file->hashes); i++)
		file->is_pristine |= bndl__digest_parse(&expected, file->hashes[i]) &&
				     bndl__digest_equal(&expected, digest);
}

/* AIWG hashes exact bytes, but a checkout may have converted the line ends since. */
static bndl__digest compare_text(deployed_file *file, const bndl__buffer *text)
{
	bndl__digest exact = bndl__digest_of(BNDL__HASH_EXACT, text->data, text->length);
	bndl__digest content = bndl__digest_of(BNDL__HASH_CONTENT, text->data, text->length);

	compare(file, &exact);
	compare(file, &content);
	return content;
}

/* A file that may not be read is left for the planner to report. */
static bool is_read(bndl__workspace *workspace, const deployed_file *file, int error)
{
	if (error && error != BNDL__OS_DENIED && error != BNDL__OS_TOO_LARGE)
		bndl__fail_os(workspace->report, error, file->path, "cannot read");
	return !error;
}

static void hash_file(bndl__workspace *workspace, deployed_file *file, bndl__hashing hashing)
{
	bndl__version version;
	bndl__file_stat stat;

	if (!is_read(workspace, file,
		     bndl__read_version(workspace->handle, file->node->path, hashing, &version,
					&stat)))
		return;
	compare(file, &version.digest);
	if (hashing == BNDL__HASH_CONTENT)
		file->present = version.digest;
}

static bool is_marker(const char *line, const char *end)
{
	if (bndl__starts_with(line, "# " MARKER))
		return true;
	if (!bndl__starts_with(line, "<!-- " MARKER))
		return false;
	end -= end[-1] == '\r';
	return memcmp(end - strlen("-->"), "-->", strlen("-->")) == 0;
}

/* Removes AIWG's marker line, and returns whether there was one. */
static bool strip_marker(bndl__buffer *text)
{
	char *limit = text->data + text->length;

	for (char *line = text->data, *end; (end = memchr(line, '\n', (size_t)(limit - line)));
	     line = end + 1) {
		if (!is_marker(line, end))
			continue;
		memmove(line, end + 1, (size_t)(limit - end - 1));
		bndl__buffer_resize(text, text->length - (size_t)(end + 1 - line));
		return true;
	}
	return false;
}

/* The marker is the first line, or the second if there is frontmatter. */
bool bndl__is_marked_as_bundled(bndl__takeover *takeover, const char *path)
{
	bndl__workspace *workspace = takeover->workspace;
	const deployed_file file = find_claimable(takeover, path);
	bndl__handle handle = BNDL__NO_HANDLE;
	char head[256] = "";
	bndl__file_stat stat;
	size_t got = 0;

	if (file.node &&
	    is_read(workspace, &file,
		    bndl__open_file(workspace->handle, file.node->path, &handle, &stat)))
		is_read(workspace, &file, bndl__read_at(handle, 0, head, sizeof(head) - 1, &got));
	bndl__close(handle);

	char *line = head;

	for (char *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
		if (is_marker(line, end)) {
			*end = '\0';
			return strstr(line, " bundled") != NULL;
		}
		if (!bndl__starts_with(bndl__past_bom(line), "---"))
			break;
	}
	return false;
}

static void read_artifact(bndl__takeover *takeover, deployed_file *file, bndl_artifact *artifact)
{
	bndl__workspace *workspace = takeover->workspace;
	bndl_report *report = workspace->report;
	bndl__buffer text = bndl__buffer_new(&report->arena);
	size_t mark = report->diagnostics.count;

	if (is_read(workspace, file,
		    bndl__read_file(workspace->handle, file->node->path, BNDL__MAX_MARKDOWN_SIZE,
				    &text, NULL))) {
		file->was_read = true;
		file->present = compare_text(file, &text);
		file->has_marker = strip_marker(&text);
		if (file->has_marker)
			compare_text(file, &text);
		takeover->read_head(report, artifact, file->path, text.data,
				    bndl__utf8_valid_length(text.data, text.length));
	}
	bndl__report_divert(report, mark, NULL);
	bndl__buffer_free(&text);
}

static void record_output(bndl__receipt_builder *builder, const char *key,
			  const bndl__output_record *wanted)
{
	bndl__arena *arena = &builder->takeover->workspace->report->arena;
	bndl__output_record *output_record = bndl__map_get(&builder->outputs, key);

	if (!output_record &&
	    (output_record = bndl__clone(arena, wanted, sizeof(*wanted))) != NULL) {
		bndl__map_put(arena, &builder->outputs, key, output_record);
		bndl__list_add(arena, &builder->receipt->outputs, output_record);
	}
	if (output_record)
		output_record->providers |= builder->provider;
}

static void record_file(bndl__receipt_builder *builder, const deployed_file *file, const char *part,
			const char *source)
{
	bndl__output_record output_record = {
		file->path,
		.part = part,
		.source = source,
		.executable = bndl__is_executable(&file->node->stat),
		.adopted = builder->shares_skills && bndl__path_below(".agents/skills", file->path),
	};

	if (file->is_pristine)
		output_record.version.digest = file->present;
	else
		bndl__digest_parse(&output_record.version.digest, file->hashes[!file->hashes[0]]);
	record_output(builder, file->path, &output_record);
}

static void record_artifact(bndl__receipt_builder *builder, const bndl_artifact *read,
			    const char *part)
{
	bndl__arena *arena = &builder->takeover->workspace->report->arena;
	bndl__artifact_record *artifact_record = bndl__map_get(&builder->artifacts, part);
	const bndl_artifact *artifact =
		artifact_record ? NULL : bndl__clone(arena, read, sizeof(*read));

	if (artifact) {
		artifact_record = bndl__clone(arena, &(bndl__artifact_record){ artifact },
					      sizeof(*artifact_record));
		bndl__map_put(arena, &builder->artifacts, part, artifact_record);
		bndl__list_add(arena, &builder->receipt->artifacts, artifact_record);
	}
	if (artifact_record)
		artifact_record->providers |= builder->provider;
}

static const char *const skill_sidecars[] = { BNDL__SIDECAR, BNDL__SKILL_FLAG,
					      BNDL__QUICKREF_FLAG };

static bool has_skill_sidecar(bndl__receipt_builder *builder, const char *folder)
{
	bndl__arena *arena = &builder->takeover->workspace->report->arena;

	for (size_t i = 0; i < BNDL__COUNT(skill_sidecars); i++)
		if (find_claimable(builder->takeover,
				   bndl__path_join(arena, folder, skill_sidecars[i]))
			    .node)
			return true;
	return false;
}

void bndl__claim_flag(bndl__receipt_builder *builder, const char *path, const char *part)
{
	deployed_file file = find_claimable(builder->takeover, path);

	if (!file.node)
		return;
	hash_file(builder->takeover->workspace, &file, BNDL__HASH_CONTENT);
	file.is_pristine = true;
	record_file(builder, &file, part, NULL);
}

static void record_skill_sidecars(bndl__receipt_builder *builder, const char *folder,
				  const char *part)
{
	bndl__arena *arena = &builder->takeover->workspace->report->arena;

	for (size_t i = 0; i < BNDL__COUNT(skill_sidecars); i++)
		bndl__claim_flag(builder, bndl__path_join(arena, folder, skill_sidecars[i]), part);
}

/* Records, with no hash, each file in the folder that is not on record yet. */
static void record_folder(bndl__receipt_builder *builder, const char *folder, const char *part)
{
	bndl__workspace *workspace = builder->takeover->workspace;
	const bndl__list dirents = bndl__list_project_folder(workspace, folder);

	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		const char *path = bndl__path_join(&workspace->report->arena, folder, dirent->name);
		const deployed_file file = find_claimable(builder->takeover, path);

		if (file.node)
			record_file(builder, &file, part, NULL);
		else if (dirent->type == BNDL__FOLDER &&
			 bndl__path_depth(path) < BNDL__MAX_FOLDER_DEPTH)
			record_folder(builder, path, part);
	}
}

static void record_support_files(bndl__receipt_builder *builder, const bndl__aiwg_artifact *found,
				 const char *part)
{
	bndl__workspace *workspace = builder->takeover->workspace;
	bndl__arena *arena = &workspace->report->arena;

	BNDL__EACH (const bndl__pair, listed, &found->record->files) {
		deployed_file file = find_claimable(
			builder->takeover,
			bndl__path_join(arena, found->location->folder, listed->name));

		if (!file.node)
			continue;
		file.hashes[0] = listed->value;
		hash_file(workspace, &file, BNDL__HASH_CONTENT);
		if (!file.is_pristine)
			hash_file(workspace, &file, BNDL__HASH_EXACT);
		record_file(builder, &file, part, bndl__path_join(arena, "skills", listed->name));
	}
}

/* A folder's sidecar, which other bundles are in too. */
typedef struct sidecar {
	bndl__document *document;
	bool is_plain; /* it has nothing but its list of files */
} sidecar;

static const sidecar *open_sidecar(bndl__takeover *takeover, const char *path)
{
	bndl_report *report = takeover->workspace->report;
	sidecar *opened = bndl__map_get(&takeover->sidecars, path);
	bndl__json_file file;

	if (opened || !(opened = bndl__alloc(&report->arena, sizeof(*opened))))
		return opened;
	bndl__map_put(&report->arena, &takeover->sidecars, path, opened);
	if (bndl__load_sidecar(takeover->workspace, path, &file)) {
		const char *text = bndl__copy(&report->arena, file.text.data);

		opened->document =
			bndl__document_open(report, path, BNDL__JSON_MEMBER, text, strlen(text));
		opened->is_plain = json_object_size(file.root) == 1;
	}
	bndl__json_close(&file);
	return opened;
}

static void record_sidecar_entry(bndl__receipt_builder *builder, const bndl__aiwg_artifact *found,
				 const char *part)
{
	bndl__arena *arena = &builder->takeover->workspace->report->arena;
	bndl__output_record output_record = { bndl__path_join(arena, found->location->folder,
							      BNDL__SIDECAR),
					      { BNDL__JSON_MEMBER, "/managed", found->destination },
					      part };
	const sidecar *shared = open_sidecar(builder->takeover, output_record.path);
	const char *value;

	if (!shared || !shared->document ||
	    bndl__document_find(shared->document, &output_record.entry, &value) !=
		    BNDL__ENTRY_PRESENT)
		return;
	output_record.version.digest = bndl__entry_digest(arena, BNDL__JSON_MEMBER, value);
	output_record.made = shared->is_plain ? "" : NULL;
	record_output(builder, bndl__path_join(arena, output_record.path, found->destination),
		      &output_record);
}

/* What a receipt keeps of an artifact, before its file is read. */
static bndl_artifact artifact_of(bndl__receipt_builder *builder, const bndl__aiwg_artifact *found)
{
	bndl__arena *arena = &builder->takeover->workspace->report->arena;
	bndl_kind kind = found->location->kind;
	bndl__file source = { bndl__format(arena, "%s/%s%s", bndl__kind_plural(kind), found->name,
					   bndl__source_ending(kind)) };

	source.digested = bndl__digest_parse(&source.digest, found->source_hash);
	return (bndl_artifact){ kind, found->name, found->name, .owner = builder->identity,
				.file = bndl__clone(arena, &source, sizeof(source)) };
}

static void record_all_files(bndl__receipt_builder *builder, const bndl__aiwg_artifact *found,
			     const char *destination, deployed_file *file)
{
	bndl__arena *arena = &builder->takeover->workspace->report->arena;
	bndl_artifact artifact = artifact_of(builder, found);
	const char *part = bndl__part_of(arena, &artifact);
	bool is_skill = artifact.kind == BNDL_KIND_SKILL;

	if (!artifact.file)
		return;
	if (file->node)
		read_artifact(builder->takeover, file, &artifact);

	bool has_evidence = found->record || file->has_marker ||
			    bndl__is_unlisted_tier(found->location) ||
			    (is_skill && has_skill_sidecar(builder, destination));

	/* In a bare folder, a file that merely has the same bytes may well be the original. */
	if (!has_evidence &&
	    (bndl__is_bare(destination) || !(file->is_pristine || found->is_expected)))
		return;
	builder->has_evidence |= has_evidence;
	if (!artifact.file->digested)
		artifact.file->digest = file->present;
	artifact.file->digested = true;
	if (!bndl__is_unlisted_tier(found->location))
		record_artifact(builder, &artifact, part);
	else if (!bndl__map_claim(arena, &builder->unlisted, found->name, found->name))
		bndl__list_add(arena, &builder->receipt->unlisted, found->name);
	if (file->node)
		record_file(builder, file, part, artifact.file->path);
	if (is_skill && found->record)
		record_support_files(builder, found, part);
	if (is_skill)
		record_skill_sidecars(builder, destination, part);
	/* An edited file keeps its entry in the sidecar, which tells AIWG to spare it. */
	else if (found->record && (file->is_pristine || !file->was_read))
		record_sidecar_entry(builder, found, part);
	if (is_skill && found->is_whole_folder)
		record_folder(builder, destination, part);
}

void bndl__claim_artifact(bndl__receipt_builder *builder, const bndl__aiwg_artifact *found)
{
	bndl__workspace *workspace = builder->takeover->workspace;
	bndl__arena *arena = &workspace->report->arena;
	bool is_skill = found->location->kind == BNDL_KIND_SKILL;
	const char *name = is_skill ? bndl__path_join(arena, found->destination, BNDL__SKILL_NAME) :
				      found->destination;
	const bndl__pair *listed =
		found->record ? bndl__pair_find(&found->record->files, name) : NULL;
	deployed_file file = find_claimable(builder->takeover,
					    bndl__path_join(arena, found->location->folder, name));
	const bndl__output_record *known = bndl__map_get(&builder->outputs, file.path);
	/* A skill that has lost its SKILL.md still has its other files. */
	bool has_remains = is_skill && found->record && !file.node &&
			   !bndl__project_file(workspace, file.path);

	file.hashes[0] = found->hash;
	file.hashes[1] = listed ? listed->value : NULL;
	if ((file.node || has_remains) && !(known && (known->providers & builder->provider)))
		record_all_files(
			builder, found,
			bndl__path_join(arena, found->location->folder, found->destination), &file);
}

void bndl__note_other_readers(bndl__receipt_builder *builder, json_t *providers)
{
	static const char *const readers[] = { "pi",   "omp",  "antigravity", "deepseek-harness",
					       "muse", "flue", NULL };
	const char *name;
	json_t *value;

	json_object_foreach (providers, name, value)
		if (bndl__index_of(readers, bndl__known_provider(name)) >= 0)
			builder->shares_skills = true;
}

const char *bndl__artifact_name_at(bndl__arena *arena, const bndl__aiwg_folder *location,
				   const char *destination)
{
	const char *suffix = location->kind == BNDL_KIND_SKILL ? "" : ".md";

	if (location->suffix && bndl__ends_with(destination, location->suffix))
		suffix = location->suffix;
	if (!bndl__ends_with(destination, suffix) || *destination == '.')
		return NULL;
	return bndl__concat(
		arena, location->prefix ? location->prefix : "",
		bndl__copy_bytes(arena, destination, strlen(destination) - strlen(suffix)), "");
}
