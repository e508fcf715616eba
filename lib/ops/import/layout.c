#include "ops/import/layout.h"

#include "base/path.h"
#include "base/str.h"
#include "format/json/rewrite.h"
#include "ops/import/hooks.h"
#include "plan/privacy.h"
#include "project/git/ignore.h"
#include "provider/names.h"
#include "source/hooks.h"
#include "source/servers.h"

/* The items of one kind and name, for each of those. Providers spell a name in their own ways, as
 * "yard/rake" and "yard-rake", so Markdown artifacts are compared by its slug. */
typedef BNDL__LIST_OF(bndl__import_items) namesake_groups;

static namesake_groups group_namesakes(bndl__arena *arena, const bndl__import_items *items)
{
	bndl__map by_name[BNDL__KIND_COUNT] = { 0 };
	namesake_groups groups = { 0 };

	BNDL__FOR (item, items) {
		bndl_kind kind = item->found->kind;
		const char *name = kind == BNDL_KIND_SERVER ?
					   item->found->name :
					   bndl__safe_slug(arena, item->found->name);
		bndl__import_items *group =
			kind == BNDL_KIND_HOOK ?
				bndl__alloc(arena, sizeof(*group)) :
				bndl__map_obtain(arena, &by_name[kind], name, sizeof(*group));

		if (group && !group->count)
			BNDL__ADD(arena, &groups, group);
		if (group)
			BNDL__ADD(arena, group, item);
	}
	return groups;
}

static bool have_same_files(const bndl__import_item *one, const bndl__import_item *other)
{
	if (one->files.count != other->files.count)
		return false;
	BNDL__FOR (a, &one->files) {
		const bndl__import_file *b = bndl__list_at(&other->files.any, a_index);

		if (!b || !bndl__equal(a->below, b->below) ||
		    !bndl__digest_equal(&a->file->digest, &b->file->digest) ||
		    bndl__is_executable(&a->file->stat) != bndl__is_executable(&b->file->stat))
			return false;
	}
	return true;
}

/* Keys of one provider, such as a timeout, may differ. A restriction may not, since it would be
 * lost when the entry is next written from the source. */
static bool are_same_server(bndl__arena *arena, const bndl__import_item *one,
			    const bndl__import_item *other)
{
	if (one->endpoint && other->endpoint)
		return bndl__same_json(arena, one->endpoint, other->endpoint);
	return bndl__same_json(arena, one->server, other->server);
}

/* first is the namesake that is the source for all providers, or NULL. A merged item is only a
 * guess, which the caller checks against what its provider would get. */
static bndl__placement placement_of(const bndl__import_item *item, const bndl__import_item *first)
{
	bndl_kind kind = item->found->kind;

	if (kind == BNDL_KIND_HOOK || kind == BNDL_KIND_SERVER)
		return first || item->is_copy ? BNDL__MERGED : BNDL__TOP_LEVEL;
	if (item->needs_native || item->native.form.is_old)
		return BNDL__NATIVE;
	if (first && first->found->provider != item->found->provider)
		return kind != BNDL_KIND_SKILL || have_same_files(first, item) ? BNDL__MERGED :
										 BNDL__NATIVE;
	return kind == BNDL_KIND_SKILL || item->found->provider == BNDL__CLAUDE ? BNDL__TOP_LEVEL :
										  BNDL__NATIVE;
}

static const char *source_path(bndl__arena *arena, const bndl__import_item *item, const char *below)
{
	bndl_kind kind = item->found->kind;
	const char *path = item->placement == BNDL__NATIVE ?
				   bndl__native_source_path(arena, &item->native) :
				   bndl__format(arena, "%s/%s%s", bndl__kind_plural(kind),
						item->found->name, *below ? "" : ".md");

	return *below ? bndl__path_join(arena, path, below) : path;
}

/* A source that git ignores is not content, and would not reach a clone. If the whole bundle is
 * ignored, the rules above it do not count. */
static void check_ignored(bndl__session *session, const char *folder, bndl__import_item *item,
			  const char *path)
{
	bndl__arena *arena = &session->report->arena;

	if (bndl__git_is_ignored(bndl__session_git(session),
				 bndl__path_join(arena, folder, path)) &&
	    !bndl__git_is_ignored(bndl__session_git(session), bndl__path_join(arena, folder, "-")))
		item->why_left = bndl__format(arena, "git would ignore its source, %s", path);
}

static void place(bndl__session *session, const char *folder, bndl__import_item *item,
		  const bndl__import_item *first)
{
	bndl__arena *arena = &session->report->arena;
	bndl_kind kind = item->found->kind;

	item->placement = placement_of(item, first);
	if (kind == BNDL_KIND_SERVER && first && !are_same_server(arena, first, item))
		item->why_left = bndl__format(arena, "%s has another server of that name",
					      first->found->path);
	if (item->placement == BNDL__MERGED)
		return;
	if (kind == BNDL_KIND_HOOK || kind == BNDL_KIND_SERVER)
		check_ignored(session, folder, item,
			      kind == BNDL_KIND_HOOK ? BNDL__WIRING_PATH : BNDL__SERVERS_NAME);
	BNDL__FOR (file, &item->files) {
		file->source = source_path(arena, item, file->below);
		check_ignored(session, folder, item, file->source);
	}
}

/* Whether the bundle would want to write where that item lies, if it had a namesake. */
static bool is_in_the_way(const bndl__session *session, const bndl__import_item *item)
{
	const bndl__unowned *found = item->found;

	return item->why_left &&
	       (found->value ||
		!bndl__identify_output(&session->report->arena, found->provider,
				       bndl__project_path(session, found->provider, found->path))
			 .form.is_old);
}

static void place_namesakes(bndl__session *session, const char *folder,
			    const bndl__import_items *group)
{
	bndl__arena *arena = &session->report->arena;
	const bndl__import_item *first = NULL;
	const bndl__import_item *obstacle = NULL;

	BNDL__FOR (item, group) {
		if (!item->why_left)
			place(session, folder, item, first);
		if (!first && !item->why_left)
			first = item;
		if (!obstacle && is_in_the_way(session, item))
			obstacle = item;
	}
	BNDL__FOR (item, group)
		if (obstacle && !item->why_left)
			item->why_left = bndl__format(arena, "the %s of that name in %s is left",
						      bndl_kind_name(item->found->kind),
						      obstacle->found->path);
}

static void put_servers_file(bndl__buffer *out, const bndl__import_items *servers)
{
	bndl__json_writer json = { .out = out };

	bndl__json_open_object(&json, NULL);
	bndl__json_open_object(&json, "mcpServers");
	BNDL__FOR (item, servers)
		bndl__json_rewrite(&json, item->found->name, item->server);
	bndl__json_close_object(&json);
	bndl__json_close_object(&json);
}

void bndl__add_new_text(bndl__arena *arena, bndl__new_files *files, const char *path,
			const char *text, const bndl__file_stat *original)
{
	size_t length = strlen(text);
	const bndl__file file = { .text = text,
				  .stat = bndl__stat_of_new_file(length, original),
				  .digest = bndl__digest_of(BNDL__HASH_CONTENT, text, length) };
	bndl__file *content = bndl__clone(arena, &file, sizeof(file));

	if (content)
		BNDL__ADD_COPY(arena, files, path, content);
}

/* The file that all entries of one kind share. It is as private as the most private of theirs. */
static void add_entries(bndl__session *session, bndl__new_files *files, const char *path,
			const bndl__import_items *items,
			void (*put)(bndl__buffer *, const bndl__import_items *))
{
	bndl__arena *arena = &session->report->arena;
	bndl__buffer text = bndl__buffer_new(arena);
	const bndl__file_stat *strictest = NULL;

	put(&text, items);
	BNDL__FOR (item, items)
		if (!strictest || bndl__access_denied_by(&item->found->node->stat) >
					  bndl__access_denied_by(strictest))
			strictest = &item->found->node->stat;

	const char *bytes = bndl__buffer_keep(&text);
	const bndl__file_stat stat = bndl__stat_of_text(0, strictest);

	if (items->count)
		bndl__add_new_text(arena, files, path, bytes, &stat);
}

bndl__new_files bndl__lay_out_import(bndl__session *session, const char *folder,
				     const bndl__import_items *items)
{
	bndl__arena *arena = &session->report->arena;
	const namesake_groups groups = group_namesakes(arena, items);
	bndl__import_items sources[BNDL__KIND_COUNT] = { 0 };
	bndl__new_files files = { 0 };

	BNDL__FOR (group, &groups)
		place_namesakes(session, folder, group);
	BNDL__FOR (item, items) {
		if (item->why_left || item->placement == BNDL__MERGED)
			continue;
		BNDL__ADD(arena, &sources[item->found->kind], item);
		BNDL__FOR (file, &item->files)
			BNDL__ADD_COPY(arena, &files, file->source, file->file, item);
	}
	add_entries(session, &files, BNDL__WIRING_PATH, &sources[BNDL_KIND_HOOK],
		    bndl__put_hooks_file);
	add_entries(session, &files, BNDL__SERVERS_NAME, &sources[BNDL_KIND_SERVER],
		    put_servers_file);
	return files;
}
