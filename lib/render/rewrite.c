#include "render/rewrite.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/shell.h"
#include "render/tree.h"
#include "render/user_scope.h"

#include <string.h>

#define PLUGIN_ROOT "${CLAUDE_PLUGIN_ROOT}"

/* An artifact that a text can name. */
typedef struct named_artifact {
	const bndl_artifact *artifact;
	const char *name; /* in its deployed frontmatter; NULL for a command */
} named_artifact;

/* What a text is decides how sure its references must be. A file that only goes with a skill may
 * show the variables in examples, and a script may test for them. */
typedef enum text_role { ARTIFACT_TEXT, SUPPORT_MARKDOWN, SUPPORT_OTHER, TREE_MARKDOWN } text_role;

/* One file on its way to one output. */
typedef struct rewrite {
	const bndl__bundle_index *index;
	const bndl__provider *provider;
	const bndl__kind_spec *commands; /* how a command is spelled here */
	text_role role;
	bool in_plugin;
	const char *source_folder;
	const char *output_folder;
	/* For a file of a skill, the skill's folders in the bundle and in the project; else NULL.
	 */
	const char *skill_source;
	const char *skill_output;
	bndl__filter filter; /* that the rewritten text goes through next, or NULL */
	const void *filter_data;
} rewrite;

/* The index */

static const char *with_colons(bndl__arena *arena, const char *path)
{
	bndl__list parts = bndl__split(arena, path, "/");

	return bndl__join(arena, &parts, ":");
}

static void add_to_digest(bndl__hasher *hasher, const char *text)
{
	bndl__hasher_add(hasher, text ? text : "", text ? strlen(text) + 1 : 1);
}

/* A plugin knows an artifact by its path, or by the name that it declares. Skills come after agents
 * and commands, and so replace a namesake, as they do in Claude Code. */
static void index_artifact(bndl__writer *writer, bndl__bundle_index *index, bndl__hasher *hasher,
			   const bndl_artifact *artifact)
{
	bndl__arena *arena = writer->arena;
	const char *path = artifact->source_name ? artifact->source_name : artifact->name;
	const char *declared = bndl__yaml_text(&artifact->frontmatter.root, "name");
	const bndl__deployed_name *deployed = artifact->kind == BNDL_KIND_COMMAND ?
						      NULL :
						      bndl__deployed_name_of(writer, artifact);
	named_artifact named = { artifact };

	if (deployed)
		named.name =
			bndl__copy(arena, bndl__is_plain_word(deployed->name) ? deployed->name :
										deployed->slug);

	const named_artifact *kept = bndl__clone(arena, &named, sizeof(named));

	bndl__map_put(arena, &index->names, with_colons(arena, path), kept);
	if (deployed && declared)
		bndl__map_claim(
			arena, &index->names,
			with_colons(arena, bndl__path_join(arena, bndl__path_parent(arena, path),
							   declared)),
			kept);
	if (artifact->kind == BNDL_KIND_SKILL)
		bndl__map_put(arena, &index->skills, bndl__path_parent(arena, artifact->file->path),
			      artifact);
	add_to_digest(hasher, artifact->file->path);
	add_to_digest(hasher, artifact->name);
	add_to_digest(hasher, declared);
	add_to_digest(hasher, named.name);
}

static void fill_index(bndl__writer *writer, bndl__bundle_index *index, const bndl_bundle *bundle)
{
	bndl__arena *arena = writer->arena;
	const bndl__user_scope *user = bndl__user_scope_of(writer);
	bndl__hasher hasher;

	*index = (bndl__bundle_index){ bundle, user,
				       writer->in_plugin ? "" : bndl__tree_folder(arena, bundle),
				       bndl__data_folder(arena, bundle, user) };
	bndl__hasher_start(&hasher, BNDL__HASH_EXACT);
	add_to_digest(&hasher, index->tree_folder);
	if (user) {
		add_to_digest(&hasher, user->home);
		BNDL__FOR (place, &user->places)
			add_to_digest(&hasher, place->for_user);
	}
	add_to_digest(&hasher, bundle->plugin_name);
	add_to_digest(&hasher, bndl__join(writer->scratch, &bundle->top_folders, "/"));
	BNDL__EACH (const bndl__file, file, &bundle->tree) {
		const char *path = bndl__is_deployed_with_tree(file) ? file->path : "";

		add_to_digest(&hasher, path);
		bndl__note_path(arena, &index->tree, path, file);
	}
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		if (artifact->kind < BNDL_KIND_RULE)
			index_artifact(writer, index, &hasher, artifact);

	const bndl__digest digest = bndl__hasher_finish(&hasher);

	bndl__digest_hex(&digest, index->digest);
}

const bndl__bundle_index *bndl__index_bundle(bndl__writer *writer)
{
	const bndl_bundle *bundle = writer->rendering->bundle;
	bndl__bundle_index *index = bndl__map_obtain(writer->arena, &writer->indexes,
						     bundle->identity.id, sizeof(*index));

	if (index && !index->bundle)
		fill_index(writer, index, bundle);
	return index;
}

/* Where references lead */

static const char *first_component(bndl__arena *arena, const char *path)
{
	return bndl__copy_bytes(arena, path, strcspn(path, "/"));
}

/* Whether ~/.claude/<path> means something that the package brings. Any other path is the user's
 * own, as is a whole folder of Claude Code's, such as ~/.claude/skills. */
static bool is_installed_path(bndl__arena *arena, const bndl__bundle_index *index, const char *text,
			      const bndl__reference *reference)
{
	static const char *const shared[] = {
		"agents", "commands", "hooks", "rules", "skills", NULL
	};
	const char *path = bndl__reference_path(arena, text, reference, "");

	/* A question mark after a whole path may only end a sentence. */
	if (path && reference->is_partial && text[reference->end - 1] != '/' &&
	    !bndl__map_get(&index->tree, path))
		path = bndl__path_parent(arena, path);
	return path && bndl__index_of(shared, path) < 0 && bndl__map_get(&index->tree, path) &&
	       bndl__list_has_string(&index->bundle->top_folders, first_component(arena, path));
}

/* Where the variable or the home folder ends that a reference starts with. */
static size_t head_end(const char *text, const bndl__reference *reference)
{
	return reference->target - (text[reference->target - 1] == '/');
}

bool bndl__next_folder_reference(bndl__arena *arena, const bndl__bundle_index *index,
				 bndl__reference_scan *scan, bndl__folder_reference *found)
{
	for (bndl__reference next; index && bndl__next_reference(scan, &next);) {
		bool is_variable =
			next.kind == BNDL__REFERENCE_ROOT || next.kind == BNDL__REFERENCE_DATA;

		if (!is_variable && !(next.kind == BNDL__REFERENCE_HOME &&
				      is_installed_path(arena, index, scan->text, &next)))
			continue;
		found->start = next.start;
		found->end = head_end(scan->text, &next);
		found->folder =
			next.kind == BNDL__REFERENCE_DATA ? index->data_folder : index->tree_folder;
		found->is_placeholder =
			is_variable && found->end - found->start == strlen(PLUGIN_ROOT);
		return true;
	}
	return false;
}

const char *bndl__replace_folders(bndl__arena *arena, const bndl__bundle_index *index,
				  const char *text, const char *prefix)
{
	bndl__reference_scan scan = { .text = text, .length = strlen(text) };
	bndl__buffer out = bndl__buffer_new(arena);
	size_t done = 0;

	for (bndl__folder_reference found; bndl__next_folder_reference(arena, index, &scan, &found);
	     done = found.end) {
		bndl__put_bytes(&out, text + done, found.start - done);
		bndl__put_format(&out, "%s%s", prefix, found.folder);
	}
	bndl__put(&out, text + done);
	return bndl__buffer_keep(&out);
}

/* The way from one folder of the project to a path in it. It climbs to the top, or only to the
 * folder of skills if both lie there, so that it is the same for both copies of a skill. */
static const char *path_from(bndl__arena *arena, const rewrite *work, const char *folder,
			     const char *path)
{
	const char *skills = work->provider->kinds[BNDL_KIND_SKILL].folder;

	if (bndl__path_below(skills, folder) && bndl__path_below(skills, path)) {
		folder = bndl__path_below(skills, folder);
		path = bndl__path_below(skills, path);
	} else if (work->index->user) {
		return bndl__path_from_anywhere(arena, work->index->user, work->provider, path,
						false);
	}
	for (size_t depth = *folder ? bndl__path_depth(folder) + 1 : 0; depth; depth--)
		path = bndl__concat(arena, "../", path, "");
	return path;
}

/* Where a path in the bundle is in the project, or NULL if it is not deployed. The tree comes
 * before another skill's own folder, since that skill may be withheld or disabled. */
static const char *deployed_path(bndl__arena *arena, const rewrite *work, const char *path)
{
	const char *own =
		path && work->skill_source ? bndl__path_below(work->skill_source, path) : NULL;

	if (own)
		return *own ? bndl__path_join(arena, work->skill_output, own) : work->skill_output;
	if (path && bndl__map_get(&work->index->tree, path))
		return bndl__path_join(arena, work->index->tree_folder, path);
	for (const char *folder = path; folder && *folder;
	     folder = bndl__path_parent(arena, folder)) {
		const bndl_artifact *skill = bndl__map_get(&work->index->skills, folder);

		if (skill)
			return bndl__concat(arena,
					    bndl__artifact_destination(arena, work->provider,
								       BNDL_KIND_SKILL,
								       skill->name),
					    path + strlen(folder), "");
		if (bndl__path_depth(folder) > BNDL__MAX_FOLDER_DEPTH)
			break;
	}
	return NULL;
}

/* A relative path, read from a folder of the bundle, as it must be written in that folder's
 * output. NULL if it names nothing that is deployed. */
static const char *moved_path(bndl__arena *arena, const rewrite *work, const char *text,
			      const bndl__reference *reference, bool from_skill)
{
	const char *source = from_skill ? work->skill_source : work->source_folder;
	const char *output = from_skill ? work->skill_output : work->output_folder;
	const char *path =
		deployed_path(arena, work, bndl__reference_path(arena, text, reference, source));

	if (!path)
		return NULL;
	if (bndl__equal(bndl__reference_path(arena, text, reference, output), path))
		return bndl__copy_bytes(arena, text + reference->target,
					reference->end - reference->target);
	return bndl__concat(arena, path_from(arena, work, output, path),
			    text[reference->end - 1] == '/' ? "/" : "", "");
}

/* Authors also write paths in a skill's deeper files as seen from its SKILL.md. Such a path seems
 * to stay inside the skill, and is told by leading to another skill or into the tree from there. */
static const char *moved_relative(bndl__arena *arena, const rewrite *work, const char *text,
				  const bndl__reference *reference)
{
	const char *path = bndl__reference_path(arena, text, reference, work->source_folder);
	bool is_deeper =
		work->skill_source && !bndl__equal(work->skill_source, work->source_folder);
	bool seems_own = is_deeper && path && bndl__path_below(work->skill_source, path);
	const char *moved = NULL;

	if (seems_own && !reference->is_link && !bndl__map_get(&work->index->tree, path))
		moved = moved_path(arena, work, text, reference, true);
	return moved ? moved : moved_path(arena, work, text, reference, false);
}

static const char *deployed_name(bndl__arena *arena, const rewrite *work, const char *text,
				 const bndl__reference *reference)
{
	const named_artifact *named = bndl__map_get(
		&work->index->names, bndl__copy_bytes(arena, text + reference->target,
						      reference->end - reference->target));

	if (!named || named->name)
		return named ? named->name : NULL;

	const char *stem = bndl__file_stem(arena, work->commands->naming, named->artifact->name);

	return work->commands->names_with_colons ? with_colons(arena, stem) : stem;
}

/* Whether a reference that starts at the plugin's root or at the home folder leads to the tree. */
static bool leads_to_tree(bndl__arena *arena, const rewrite *work, const char *text,
			  const bndl__reference *reference)
{
	const char *path = bndl__reference_path(arena, text, reference, "");

	if (reference->kind == BNDL__REFERENCE_HOME)
		return is_installed_path(arena, work->index, text, reference);
	if (!path || !work->index->tree.count)
		return false;
	if (work->role == SUPPORT_OTHER)
		return bndl__map_get(&work->index->tree, path);
	return work->role == ARTIFACT_TEXT || !*path ||
	       bndl__map_get(&work->index->tree, first_component(arena, path));
}

/* Whether it is an include that starts a line or a list item, and so lies in no quoted string. */
static bool is_include_line(const char *text, const bndl__reference *reference)
{
	size_t at = reference->start - reference->is_include;

	while (at && (text[at - 1] == ' ' || text[at - 1] == '-'))
		at--;
	return reference->is_include && (!at || text[at - 1] == '\n');
}

/* What a reference to ~/.claude/<folder> starts with in a plugin. Claude Code fills in the plugin's
 * root only in the text of an artifact, and its shell does not have that variable. So in other
 * texts a file is named from the text's own folder, and a command keeps its old path as the
 * default: a package may have a hook that makes it lead to the plugin. */
static const char *home_in_plugin(bndl__arena *arena, const rewrite *work, const char *text,
				  const bndl__reference *reference, size_t *end)
{
	if (work->role == SUPPORT_OTHER)
		return NULL;
	/* Without quotes, an include would end at a space in the path of the plugin's folder. */
	if (work->role == ARTIFACT_TEXT && is_include_line(text, reference)) {
		*end = reference->end;
		return bndl__format(arena, "\"" PLUGIN_ROOT "/%.*s\"",
				    (int)(*end - reference->target), text + reference->target);
	}
	if (work->role == ARTIFACT_TEXT)
		return PLUGIN_ROOT;
	if (!reference->is_link && !reference->is_include)
		return bndl__format(arena, "${CLAUDE_PLUGIN_ROOT:-%.*s}",
				    (int)(*end - reference->start), text + reference->start);
	*end = reference->target;
	return path_from(arena, work, work->output_folder, "");
}

/* What takes the place of the bytes from *start to *end, which begin as the reference's own span.
 * NULL leaves the reference as it is. */
static const char *replacement(bndl__arena *arena, const rewrite *work, const char *text,
			       const bndl__reference *reference, size_t *start, size_t *end)
{
	const char *folder = work->index->tree_folder;

	if (work->in_plugin && reference->kind != BNDL__REFERENCE_HOME &&
	    reference->kind != BNDL__REFERENCE_RELATIVE && reference->kind != BNDL__REFERENCE_SKILL)
		return NULL;
	switch (reference->kind) {
	case BNDL__REFERENCE_NAME:
		return deployed_name(arena, work, text, reference);
	case BNDL__REFERENCE_RELATIVE:
		return work->role == TREE_MARKDOWN ? NULL :
						     moved_relative(arena, work, text, reference);
	case BNDL__REFERENCE_SKILL:
		*start = reference->target;
		return work->skill_source ? moved_path(arena, work, text, reference, true) : NULL;
	case BNDL__REFERENCE_DATA:
		if (work->role == SUPPORT_OTHER || text[*start + 1] != '{')
			return NULL;
		folder = work->index->data_folder;
		break;
	default:
		if (!leads_to_tree(arena, work, text, reference))
			return NULL;
	}
	*end = head_end(text, reference);
	if (work->in_plugin)
		return home_in_plugin(arena, work, text, reference, end);
	if (work->index->user)
		return bndl__path_from_anywhere(arena, work->index->user, work->provider, folder,
						*start && text[*start - 1] == '"');

	/* Claude Code reads "@path" from the project in a command, but from the file in a rule. */
	bool is_in_rule =
		bndl__path_below(BNDL__CLAUDE->kinds[BNDL_KIND_RULE].folder, work->output_folder);

	return reference->is_link || (reference->is_include && is_in_rule) ?
		       path_from(arena, work, work->output_folder, folder) :
		       folder;
}

static void put_rewritten(bndl__buffer *out, const char *text, size_t length, const rewrite *work)
{
	bndl__reference_scan scan = { text, length, work->index->bundle->plugin_name };
	bndl__arena scratch = { 0 };
	size_t done = 0;

	for (bndl__reference found; bndl__next_reference(&scan, &found);) {
		size_t start = found.start;
		size_t end = found.end;
		const char *changed = replacement(&scratch, work, text, &found, &start, &end);

		if (!changed)
			continue;
		bndl__put_bytes(out, text + done, start - done);
		bndl__put(out, changed);
		done = end;
	}
	bndl__put_bytes(out, text + done, length - done);
	bndl__scratch_free(&scratch, out->arena);
}

/* Outputs */

static void filter_references(bndl__buffer *out, const char *text, size_t length, const void *data)
{
	const rewrite *work = data;
	bndl__buffer rewritten = bndl__buffer_new(out->arena);

	put_rewritten(work->filter ? &rewritten : out, text, length, work);
	if (work->filter)
		work->filter(out, rewritten.data, rewritten.length, work->filter_data);
	bndl__buffer_free(&rewritten);
}

/* A prefix moves skills, and so breaks even the paths between them that need no tree. */
static bool needs_rewriting(const bndl_bundle *bundle, const bndl__file *file)
{
	return file &&
	       (file->has_references || (bundle->prefix && bndl__ends_with(file->path, ".md") &&
					 file->stat.size <= BNDL__MAX_MARKDOWN_SIZE));
}

bool bndl__has_references(const bndl_artifact *artifact)
{
	BNDL__EACH (const bndl__support_file, support, &artifact->support)
		if (support->file->has_references)
			return true;
	return artifact->kind < BNDL__MARKDOWN_KINDS && artifact->file->has_references;
}

static text_role role_of(const bndl__output *output, const bndl__file *file)
{
	if (!output->artifact)
		return bndl__equal(output->part, BNDL__PART_TREE) ? TREE_MARKDOWN : ARTIFACT_TEXT;
	if (file == output->artifact->file)
		return ARTIFACT_TEXT;
	return bndl__ends_with(file->path, ".md") ? SUPPORT_MARKDOWN : SUPPORT_OTHER;
}

/* An output that several providers share must not depend on which of them it is rendered for. */
static const bndl__kind_spec *commands_for(const bndl__writer *writer, const bndl__output *output)
{
	static const bndl__kind_spec flat = { .naming = BNDL__SLUG };
	const bndl__kind_spec *own = &writer->provider->kinds[BNDL_KIND_COMMAND];
	const bndl_artifact *artifact = output->artifact;

	if (bndl__equal(output->part, BNDL__PART_RULES))
		return own->naming == BNDL__NESTED ? own : &flat;
	if (!artifact ||
	    (artifact->kind != BNDL_KIND_COMMAND &&
	     bndl__path_below(writer->provider->kinds[BNDL_KIND_SKILL].folder, output->path)))
		return &BNDL__CLAUDE->kinds[BNDL_KIND_COMMAND];
	return own;
}

static void rewrite_piece(bndl__writer *writer, const bndl__output *output, bndl__recipe *piece)
{
	bndl__arena *arena = writer->arena;
	const bndl_artifact *artifact = output->artifact;
	bool in_skill = artifact && artifact->kind == BNDL_KIND_SKILL;
	const rewrite made = {
		.index = bndl__index_bundle(writer),
		.provider = writer->provider,
		.commands = commands_for(writer, output),
		.role = role_of(output, piece->file),
		.in_plugin = writer->in_plugin,
		.source_folder = bndl__path_parent(arena, piece->file->path),
		.output_folder = bndl__path_parent(arena, output->path),
		.skill_source = in_skill ? bndl__path_parent(arena, artifact->file->path) : NULL,
		.skill_output =
			in_skill ? bndl__artifact_destination(arena, writer->provider,
							      BNDL_KIND_SKILL, artifact->name) :
				   NULL,
		.filter = piece->filter,
		.filter_data = piece->filter_data,
	};
	const rewrite *work = made.index ? bndl__clone(arena, &made, sizeof(made)) : NULL;

	if (!work)
		return;
	if (piece->text) {
		bndl__buffer head = bndl__buffer_new(arena);

		put_rewritten(&head, piece->text, strlen(piece->text), work);
		piece->text = bndl__buffer_keep(&head);
	}
	if (!piece->filter || piece->filter_key)
		piece->filter_key =
			bndl__format(arena, "%s%s%s%s", work->index->digest, output->path,
				     piece->file->path, piece->filter ? piece->filter_key : "");
	piece->filter = filter_references;
	piece->filter_data = work;
}

static bool is_still_to_rewrite(const bndl__writer *writer, const bndl__recipe *piece)
{
	return needs_rewriting(writer->rendering->bundle, piece->file) &&
	       piece->filter != filter_references;
}

void bndl__rewrite_output(bndl__writer *writer, bndl__output *output)
{
	const bndl__recipe *any = &output->content;

	while (any && !is_still_to_rewrite(writer, any))
		any = any->next;
	/* The pieces after the first may be shared with other outputs, so they are copied. */
	for (bndl__recipe *piece = any ? &output->content : NULL; piece;) {
		bndl__recipe *next =
			piece->next ? bndl__clone(writer->arena, piece->next, sizeof(*next)) : NULL;

		if (is_still_to_rewrite(writer, piece))
			rewrite_piece(writer, output, piece);
		piece->next = next;
		piece = next;
	}
}

/* Frontmatter */

void bndl__rename_in_frontmatter(bndl__writer *writer, bndl_artifact *copy)
{
	bndl__arena *scratch = writer->scratch;
	bool is_agent = copy->kind == BNDL_KIND_AGENT;
	const bndl__yaml *member =
		bndl__yaml_get(&copy->frontmatter.root, is_agent ? "skills" : "agent");
	const bndl__bundle_index *index =
		member && copy->bundle->prefix ? bndl__index_bundle(writer) : NULL;
	bndl__list words = bndl__yaml_words(scratch, index ? member : NULL, ",");
	bool renames = false;

	BNDL__EACH (const char, word, &words) {
		const named_artifact *named = index ? bndl__map_get(&index->names, word) : NULL;

		if (named && named->name) {
			words.items[word_index] = (void *)named->name;
			renames = true;
		}
	}
	if (renames && member)
		bndl__set_member(scratch, copy,
				 (bndl__yaml){ BNDL__YAML_STRING, .key = member->key,
					       .text = bndl__join(scratch, &words, ", ") });
}
