/* From a file that AIWG may have written to a holding. One that is as AIWG recorded goes on record
 * with the digest that it has now. Any other gets AIWG's hash, so the planner sees it as edited.
 */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "store/takeover_parts.h"

#include <string.h>

#define MARKER "aiwg:managed "
#define SKILL_FILE "SKILL.md"

/* A file as it is now, held against the hashes that AIWG has for it. */
typedef struct look {
	const char *path;
	const bndl__place *place;
	const char *hashes[2]; /* either may be NULL */
	bndl__digest present;
	bool is_pristine;
	bool has_marker;
} look;

bool bndl__draft_start(bndl__draft *draft, bndl__takeover *takeover, const char *id)
{
	bndl__arena *arena = &takeover->site->report->arena;
	const bndl_bundle bundle = { bndl__copy(arena, id), .shown = takeover->config->shown };

	*draft = (bndl__draft){ takeover, bndl__clone(arena, &bundle, sizeof(bundle)) };
	draft->receipt =
		bndl__clone(arena, &(bndl__receipt){ draft->bundle }, sizeof(bndl__receipt));
	return draft->bundle && draft->receipt;
}

/* The receipts that were taken over come last, and have no place. */
static void index_held(bndl__takeover *takeover)
{
	bndl__site *site = takeover->site;

	BNDL__EACH (const bndl__receipt, receipt, &takeover->state->receipts) {
		if (!receipt->place)
			break;
		BNDL__EACH (const bndl__holding, holding, &receipt->holdings) {
			const bndl__place *held = bndl__site_find(site, holding->path);

			if (held)
				bndl__map_put(&site->report->arena, &takeover->held, held->path,
					      held);
		}
	}
	takeover->knows_held = true;
}

static bool is_held(bndl__takeover *takeover, const bndl__place *place)
{
	if (!takeover->knows_held)
		index_held(takeover);
	return bndl__map_get(&takeover->held, place->path) != NULL;
}

/* It has no place unless there is a file that may be claimed. */
static look find(bndl__draft *draft, const char *path)
{
	bndl__site *site = draft->takeover->site;
	const bndl__place *place = NULL;

	if (bndl__path_is_plain(path) && bndl__is_aiwg_place(path, BNDL__WHOLE_FILE))
		place = bndl__project_file(site, path);
	if (place && (is_held(draft->takeover, place) || bndl__is_bare_source(site, place->path)))
		place = NULL;
	return (look){ path, place };
}

static void compare(look *file, const bndl__digest *digest)
{
	bndl__digest expected;

	for (size_t i = 0; i < BNDL__COUNT(file->hashes); i++)
		file->is_pristine |= bndl__digest_parse(&expected, file->hashes[i]) &&
				     bndl__digest_equal(&expected, digest);
}

/* AIWG hashes exact bytes, but a checkout may have converted the line ends since. */
static bndl__digest compare_text(look *file, const bndl__buffer *text)
{
	bndl__digest exact = bndl__digest_of(BNDL__HASH_EXACT, text->data, text->length);
	bndl__digest content = bndl__digest_of(BNDL__HASH_CONTENT, text->data, text->length);

	compare(file, &exact);
	compare(file, &content);
	return content;
}

/* A file that may not be read is left for the planner to report. */
static bool is_read(bndl__site *site, const look *file, int error)
{
	if (error && error != EACCES && error != EFBIG)
		bndl__fail_os(site->report, error, file->path, "cannot read");
	return !error;
}

static void hash_file(bndl__site *site, look *file, bndl__hashing hashing)
{
	bndl__version version;
	bndl__stamp stamp;

	if (!is_read(site, file,
		     bndl__read_version(site->fd, file->place->path, hashing, &version, &stamp)))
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

/* Returns whether there was one. */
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

static void read_artifact(bndl__takeover *takeover, look *file, bndl_artifact *artifact)
{
	bndl__site *site = takeover->site;
	bndl_report *report = site->report;
	bndl__buffer text = bndl__buffer_new(&report->arena);
	size_t mark = report->diagnostics.count;
	bndl__list unwanted = { 0 };

	if (is_read(site, file,
		    bndl__read_file(site->fd, file->place->path, BNDL__MAX_MARKDOWN_SIZE, &text,
				    NULL))) {
		file->present = compare_text(file, &text);
		file->has_marker = strip_marker(&text);
		if (file->has_marker)
			compare_text(file, &text);
		takeover->read_head(report, artifact, file->path, text.data,
				    bndl__utf8_valid_length(text.data, text.length));
	}
	bndl__report_divert(report, mark, &unwanted);
	bndl__buffer_free(&text);
}

static void hold(bndl__draft *draft, const char *key, const bndl__holding *wanted)
{
	bndl__arena *arena = &draft->takeover->site->report->arena;
	bndl__holding *holding = bndl__map_get(&draft->holdings, key);

	if (!holding && (holding = bndl__clone(arena, wanted, sizeof(*wanted))) != NULL) {
		bndl__map_put(arena, &draft->holdings, key, holding);
		bndl__list_add(arena, &draft->receipt->holdings, holding);
	}
	if (holding)
		holding->providers |= draft->provider;
}

static void hold_file(bndl__draft *draft, const look *file, const char *part, const char *source)
{
	bndl__holding holding = {
		file->path,
		.part = part,
		.source = source,
		.executable = bndl__is_executable(&file->place->stamp),
		.adopted = draft->shares_skills && bndl__path_below(".agents/skills", file->path),
	};

	if (file->is_pristine)
		holding.version.digest = file->present;
	else
		bndl__digest_parse(&holding.version.digest, file->hashes[!file->hashes[0]]);
	hold(draft, file->path, &holding);
}

static void place_artifact(bndl__draft *draft, const bndl_artifact *read, const char *part)
{
	bndl__arena *arena = &draft->takeover->site->report->arena;
	bndl__placement *placement = bndl__map_get(&draft->placements, part);
	const bndl_artifact *artifact = placement ? NULL : bndl__clone(arena, read, sizeof(*read));

	if (artifact) {
		placement = bndl__clone(arena, &(bndl__placement){ artifact }, sizeof(*placement));
		bndl__map_put(arena, &draft->placements, part, placement);
		bndl__list_add(arena, &draft->receipt->placements, placement);
		bndl__list_add(arena, &draft->bundle->artifacts, artifact);
	}
	if (placement)
		placement->providers |= draft->provider;
}

static const char *const skill_sidecars[] = { BNDL__SIDECAR, BNDL__SKILL_FLAG,
					      BNDL__QUICKREF_FLAG };

static bool has_skill_sidecar(bndl__draft *draft, const char *folder)
{
	bndl__arena *arena = &draft->takeover->site->report->arena;

	for (size_t i = 0; i < BNDL__COUNT(skill_sidecars); i++)
		if (find(draft, bndl__path_join(arena, folder, skill_sidecars[i])).place)
			return true;
	return false;
}

/* They say nothing that the skill's receipt does not, so any content counts as pristine. */
static void hold_skill_sidecars(bndl__draft *draft, const char *folder, const char *part)
{
	bndl__site *site = draft->takeover->site;

	for (size_t i = 0; i < BNDL__COUNT(skill_sidecars); i++) {
		look file = find(draft,
				 bndl__path_join(&site->report->arena, folder, skill_sidecars[i]));

		if (!file.place)
			continue;
		hash_file(site, &file, BNDL__HASH_CONTENT);
		file.is_pristine = true;
		hold_file(draft, &file, part, NULL);
	}
}

static void hold_support(bndl__draft *draft, const bndl__lead *lead, const char *part)
{
	bndl__site *site = draft->takeover->site;
	bndl__arena *arena = &site->report->arena;

	BNDL__EACH (const bndl__pair, listed, &lead->trace->files) {
		look file = find(draft, bndl__path_join(arena, lead->place->folder, listed->name));

		if (!file.place)
			continue;
		file.hashes[0] = listed->value;
		hash_file(site, &file, BNDL__HASH_CONTENT);
		if (!file.is_pristine)
			hash_file(site, &file, BNDL__HASH_EXACT);
		hold_file(draft, &file, part, bndl__path_join(arena, "skills", listed->name));
	}
}

/* A folder's sidecar, which other bundles are in too. */
typedef struct sidecar {
	bndl__document *document;
	bool is_plain; /* it has nothing but its list of files */
} sidecar;

static const sidecar *open_sidecar(bndl__takeover *takeover, const char *path)
{
	bndl_report *report = takeover->site->report;
	sidecar *opened = bndl__map_get(&takeover->sidecars, path);
	bndl__json_file file;

	if (opened || !(opened = bndl__alloc(&report->arena, sizeof(*opened))))
		return opened;
	bndl__map_put(&report->arena, &takeover->sidecars, path, opened);
	if (bndl__load_sidecar(takeover->site, path, &file)) {
		const char *text = bndl__copy(&report->arena, file.text.data);

		opened->document =
			bndl__document_open(report, path, BNDL__JSON_MEMBER, text, strlen(text));
		opened->is_plain = json_object_size(file.root) == 1;
	}
	bndl__json_close(&file);
	return opened;
}

static void hold_sidecar_entry(bndl__draft *draft, const bndl__lead *lead, const char *part)
{
	bndl__arena *arena = &draft->takeover->site->report->arena;
	bndl__holding holding = { bndl__path_join(arena, lead->place->folder, BNDL__SIDECAR),
				  { BNDL__JSON_MEMBER, "/managed", lead->landing },
				  part };
	const sidecar *shared = open_sidecar(draft->takeover, holding.path);
	const char *value;

	if (!shared || !shared->document ||
	    bndl__document_find(shared->document, &holding.entry, &value) != BNDL__ENTRY_PRESENT)
		return;
	holding.version.digest = bndl__entry_digest(arena, BNDL__JSON_MEMBER, value);
	holding.made = shared->is_plain ? "" : NULL;
	hold(draft, bndl__path_join(arena, holding.path, lead->landing), &holding);
}

/* What a receipt keeps of an artifact, before its file is read. */
static bndl_artifact artifact_of(bndl__draft *draft, const bndl__lead *lead)
{
	bndl__arena *arena = &draft->takeover->site->report->arena;
	bndl_kind kind = lead->place->kind;
	bndl__file source = { bndl__format(arena, "%s/%s%s", bndl__kind_plural(kind), lead->name,
					   bndl__source_ending(kind)) };

	source.digested = bndl__digest_parse(&source.digest, lead->source_hash);
	return (bndl_artifact){ kind, lead->name, lead->name, draft->bundle,
				bndl__clone(arena, &source, sizeof(source)) };
}

static void hold_artifact(bndl__draft *draft, const bndl__lead *lead, const char *landing,
			  look *file)
{
	bndl__arena *arena = &draft->takeover->site->report->arena;
	bndl_artifact artifact = artifact_of(draft, lead);
	const char *part = bndl__part_of(arena, &artifact);
	bool is_skill = artifact.kind == BNDL_KIND_SKILL;

	if (!artifact.file)
		return;
	if (file->place)
		read_artifact(draft->takeover, file, &artifact);

	bool is_traced = lead->trace || file->has_marker || strstr(landing, "/.aiwg/") ||
			 (is_skill && has_skill_sidecar(draft, landing));

	/* In a bare folder, a file that merely has the same bytes may well be the original. */
	if (!is_traced && (bndl__is_bare(landing) || !(file->is_pristine || lead->is_expected)))
		return;
	draft->is_traced |= is_traced;
	if (!artifact.file->digested)
		artifact.file->digest = file->present;
	artifact.file->digested = true;
	place_artifact(draft, &artifact, part);
	if (file->place)
		hold_file(draft, file, part, artifact.file->path);
	if (is_skill && lead->trace)
		hold_support(draft, lead, part);
	if (is_skill)
		hold_skill_sidecars(draft, landing, part);
	/* The entry of an edited file is how AIWG knows to spare it. */
	else if (lead->trace && file->is_pristine)
		hold_sidecar_entry(draft, lead, part);
}

void bndl__draft_follow(bndl__draft *draft, const bndl__lead *lead)
{
	bndl__site *site = draft->takeover->site;
	bndl__arena *arena = &site->report->arena;
	bool is_skill = lead->place->kind == BNDL_KIND_SKILL;
	const char *name =
		is_skill ? bndl__path_join(arena, lead->landing, SKILL_FILE) : lead->landing;
	const bndl__pair *listed = lead->trace ? bndl__pair_find(&lead->trace->files, name) : NULL;
	look file = find(draft, bndl__path_join(arena, lead->place->folder, name));
	const bndl__holding *known = bndl__map_get(&draft->holdings, file.path);
	/* A skill that has lost its SKILL.md still has its other files. */
	bool has_remains =
		is_skill && lead->trace && !file.place && !bndl__project_file(site, file.path);

	file.hashes[0] = lead->hash;
	file.hashes[1] = listed ? listed->value : NULL;
	if ((file.place || has_remains) && !(known && (known->providers & draft->provider)))
		hold_artifact(draft, lead,
			      bndl__path_join(arena, lead->place->folder, lead->landing), &file);
}
