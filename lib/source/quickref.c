#include "source/quickref.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/schema.h"
#include "source/forms.h"
#include "source/package.h"

#include <string.h>

#define DEFAULT_PRECEDENCE                                                                         \
	"This project's own skills, rules, agents and commands come first. Turn to a general one " \
	"only when none of them fits."

enum { MOST_TOPICS = 50, MOST_PHRASES = 3, MOST_ASSETS = 8, LONGEST_SUMMARY = 512 };

/* What the user changes in a bundle's topic. */
typedef struct adjustment {
	bndl__topic topic;
	bool sets_phrases;
	bool sets_assets;
	bool hidden;
	double order;
} adjustment;

typedef struct candidate {
	const bndl_bundle *bundle;
	const adjustment *adjusted;
} candidate;

static void check_topic(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	if (!json_array_size(json_object_get(value, "discover")) &&
	    !json_array_size(json_object_get(value, "show")))
		bndl__json_finding(file, at, BNDL_SEVERITY_ERROR, "field-missing",
				   "needs something under \"discover\" or \"show\"");
}

#define TEXT(longest) (&(const bndl__shape){ BNDL__STRING, .min = 1, .max = (longest) })
#define OBJECT(list) (&(const bndl__shape){ BNDL__OBJECT, .members = (list) })
#define ARRAY(shape, least, most)                                                                  \
	(&(const bndl__shape){ BNDL__ARRAY, .min = (least), .max = (most), .items = (shape) })

static const char *const versions[] = { "1", NULL };
/* clang-format off */
static const char *const asset_types[] = {
	"skill", "agent", "command", "rule", "schema", "decision-definition", "decision-ruleset",
	"decision-binding", "gate-pack", "flow", "runbook", "template", "behavior", "hook", NULL
};
/* clang-format on */

static const bndl__shape version_shape = { BNDL__STRING, .choices = versions };

static const bndl__member project_members[] = {
	{ "id",
	  &(const bndl__shape){ BNDL__STRING, .matches = bndl__matches_name,
				.form = "lower-case letters, digits and inner hyphens" },
	  true },
	{ "name", TEXT(128), true },
	{ "description", TEXT(LONGEST_SUMMARY), true },
	{ 0 },
};

static const bndl__member asset_members[] = {
	{ "type", &(const bndl__shape){ BNDL__STRING, .choices = asset_types }, true },
	{ "name", TEXT(128), true },
	{ 0 },
};

static const bndl__member topic_members[] = {
	{ "title", TEXT(128), true },
	{ "summary", TEXT(LONGEST_SUMMARY), true },
	{ "discover", ARRAY(TEXT(256), 0, 10) },
	{ "show", ARRAY(OBJECT(asset_members), 0, 20) },
	{ 0 },
};

static const bndl__shape topic_shape = { BNDL__OBJECT, .members = topic_members,
					 .check = check_topic };

static const bndl__member adjustment_members[] = {
	{ "title", TEXT(128) },
	{ "summary", TEXT(LONGEST_SUMMARY) },
	{ "discover", ARRAY(TEXT(256), 0, 10) },
	{ "show", ARRAY(OBJECT(asset_members), 0, 20) },
	{ "hidden", &bndl__boolean_shape },
	{ "order", &(const bndl__shape){ BNDL__INTEGER } },
	{ 0 },
};

static const bndl__member discovery_members[] = {
	{ "enabled", &bndl__boolean_shape },
	{ "excludeBundles", ARRAY(TEXT(0), 0, BNDL__MAX_LOCAL_BUNDLES) },
	{ "overrides", &(const bndl__shape){ BNDL__OBJECT, .items = OBJECT(adjustment_members) } },
	{ 0 },
};

static const bndl__member handwritten_members[] = {
	{ "$schema", &bndl__string_shape },
	{ "version", &version_shape, true },
	{ "project", OBJECT(project_members), true },
	{ "precedence", TEXT(1024), true },
	{ "entries", ARRAY(&topic_shape, 1, MOST_TOPICS), true },
	{ 0 },
};

static const bndl__member config_members[] = {
	{ "$schema", &bndl__string_shape },
	{ "version", &version_shape, true },
	{ "project", OBJECT(project_members) },
	{ "precedence", TEXT(1024) },
	{ "entries", ARRAY(&topic_shape, 0, MOST_TOPICS) },
	{ "discovery", OBJECT(discovery_members) },
	{ 0 },
};

static bndl__topic read_topic(bndl__arena *arena, const json_t *value)
{
	bndl__topic topic = { bndl__json_get_string(arena, value, "title"),
			      bndl__json_get_string(arena, value, "summary"),
			      bndl__json_get_strings(arena, value, "discover") };
	size_t index;
	json_t *asset;

	json_array_foreach (json_object_get(value, "show"), index, asset)
		bndl__pair_add(arena, &topic.assets, bndl__json_get_string(arena, asset, "type"),
			       bndl__json_get_string(arena, asset, "name"));
	return topic;
}

static void read_discovery(bndl__quickref *quickref, bndl__arena *arena, const json_t *discovery)
{
	bndl__list excluded = bndl__json_get_strings(arena, discovery, "excludeBundles");
	const char *key;
	json_t *value;

	quickref->lists_bundles =
		!quickref->is_handwritten && !json_is_false(json_object_get(discovery, "enabled"));
	BNDL__EACH (const char, id, &excluded)
		bndl__map_put(arena, &quickref->excluded, bndl__lower(arena, id), id);
	json_object_foreach (json_object_get(discovery, "overrides"), key, value) {
		const adjustment read = { read_topic(arena, value),
					  json_object_get(value, "discover") != NULL,
					  json_object_get(value, "show") != NULL,
					  json_is_true(json_object_get(value, "hidden")),
					  json_number_value(json_object_get(value, "order")) };

		bndl__map_put(arena, &quickref->adjustments, bndl__copy(arena, key),
			      bndl__clone(arena, &read, sizeof(read)));
	}
}

static void read_settings(bndl__quickref *quickref, bndl__arena *arena, const json_t *root)
{
	const json_t *project = json_object_get(root, "project");
	const char *precedence = bndl__json_get_string(arena, root, "precedence");
	size_t index;
	json_t *value;

	quickref->id = bndl__json_get_string(arena, project, "id");
	quickref->name = bndl__json_get_string(arena, project, "name");
	quickref->description = bndl__json_get_string(arena, project, "description");
	quickref->precedence = precedence ? precedence : DEFAULT_PRECEDENCE;
	json_array_foreach (json_object_get(root, "entries"), index, value) {
		const bndl__topic topic = read_topic(arena, value);

		bndl__list_add(arena, &quickref->topics, bndl__clone(arena, &topic, sizeof(topic)));
	}
	read_discovery(quickref, arena, json_object_get(root, "discovery"));
}

static bndl__reading load(bndl__json_file *file, bndl_report *report, const bndl__project *project,
			  const char *folder, const char *name)
{
	const char *location = bndl__path_join(&report->arena, folder, name);

	*file = (bndl__json_file){ 0 };
	if (!bndl__may_read(report, &project->trust, location, "a link"))
		return BNDL__READ_FAILED;
	return bndl__json_load(file, report, location,
			       bndl__display_path(project->folder, location),
			       BNDL__MAX_MARKDOWN_SIZE);
}

/* "Tide Tables" for "@harbour/tide-tables". */
static const char *title_of(bndl__arena *arena, const char *name)
{
	bndl__list words = bndl__split(arena, bndl__path_name(name), "-_");
	bndl__buffer title = bndl__buffer_new(arena);

	BNDL__EACH (const char, word, &words)
		if (*word)
			bndl__put_format(&title, "%s%c%s", title.length ? " " : "",
					 bndl__is_lower(*word) ? *word - 'a' + 'A' : *word,
					 word + 1);
	return bndl__buffer_keep(&title);
}

static const char *shortened(bndl__arena *arena, const char *text, size_t units)
{
	return text ? bndl__copy_bytes(arena, text, bndl__utf16_prefix(text, units)) : NULL;
}

/* A package.json is not ours, so what is wrong with it only warns. False if it may not be read. */
static bool name_project(bndl__quickref *quickref, bndl_report *report,
			 const bndl__project *project, const char *recorded_id)
{
	bndl__arena *arena = &report->arena;
	size_t mark = report->diagnostics.count;
	bndl__list findings = { 0 };
	bndl__json_file package;

	if (!bndl__may_read(report, &project->trust,
			    bndl__path_join(arena, project->folder, BNDL__PACKAGE_FILE), "a link"))
		return false;
	load(&package, report, project, project->folder, BNDL__PACKAGE_FILE);
	bndl__report_divert(report, mark, &findings);
	bndl__report_include(report, &findings, true);

	const char *name =
		shortened(arena, bndl__json_get_string(arena, package.root, "name"), 128);

	quickref->description = shortened(
		arena, bndl__json_get_string(arena, package.root, "description"), LONGEST_SUMMARY);
	bndl__json_close(&package);
	if (name && *bndl__slug(arena, name)) {
		quickref->id = bndl__slug(arena, name);
		quickref->name = title_of(arena, name);
		return true;
	}
	/* From the id alone, so that a clone under another name comes to the same words. */
	quickref->id = bndl__quickref_id(arena, recorded_id ? recorded_id :
							      bndl__path_name(project->folder));
	quickref->name = title_of(arena, quickref->id);
	return true;
}

const char *bndl__quickref_id(bndl__arena *arena, const char *name)
{
	enum { LONGEST_SKILL_NAME = 64 };
	size_t room = LONGEST_SKILL_NAME - strlen(BNDL__QUICKREF_PREFIX BNDL__QUICKREF_SUFFIX);
	const char *id = bndl__slug(arena, shortened(arena, bndl__slug(arena, name), room));

	return *id ? id : "project";
}

void bndl__check_quickref(bndl__json_file *file)
{
	bool is_handwritten = bndl__equal(bndl__path_name(file->display_path), BNDL__QUICKREF_FILE);

	bndl__check_shape(file, NULL, file->root,
			  OBJECT(is_handwritten ? handwritten_members : config_members));
}

bool bndl__quickref_read(bndl__quickref *quickref, bndl_report *report,
			 const bndl__project *project, const char *recorded_id)
{
	size_t mark = report->diagnostics.count;
	bndl__json_file file = { 0 };
	bndl__reading reading = project->root_is_refused ? BNDL__READ_FAILED :
							   load(&file, report, project,
								project->root, BNDL__QUICKREF_FILE);

	*quickref = (bndl__quickref){ .is_handwritten = reading != BNDL__READ_ABSENT };
	if (!quickref->is_handwritten) {
		bndl__json_close(&file);
		reading = load(&file, report, project, project->root, BNDL__QUICKREF_CONFIG);
	}
	if (reading == BNDL__READ_OK)
		bndl__check_quickref(&file);

	bool is_read = reading != BNDL__READ_FAILED && !bndl__failed_since(report, mark);

	if (is_read)
		read_settings(quickref, &report->arena, file.root);
	bndl__json_close(&file);
	return is_read && (quickref->id || name_project(quickref, report, project, recorded_id)) &&
	       !bndl__failed_since(report, mark);
}

static bndl__list phrases_of(bndl__arena *arena, const bndl_bundle *bundle)
{
	bndl__list offered = { 0 };
	bndl__list phrases = { 0 };
	bndl__map seen = { 0 };

	bndl__list_add(arena, &offered, bundle->identity.id);
	bndl__list_add(arena, &offered, bundle->identity.name);
	bndl__list_extend(arena, &offered, &bundle->identity.keywords);
	BNDL__EACH (const char, phrase, &offered) {
		const char *trimmed = bndl__trim(arena, phrase);

		if (*trimmed && phrases.count < MOST_PHRASES &&
		    !bndl__map_claim(arena, &seen, bndl__lower(arena, trimmed), phrase))
			bndl__list_add(arena, &phrases, trimmed);
	}
	return phrases;
}

static void list_assets(bndl__arena *arena, bndl__topic *topic, const bndl_bundle *bundle)
{
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts) {
		if (artifact->kind > BNDL_KIND_RULE)
			continue;
		topic->has_more = topic->assets.count == MOST_ASSETS;
		if (topic->has_more)
			return;
		bndl__pair_add(arena, &topic->assets, bndl_kind_name(artifact->kind),
			       artifact->name);
	}
}

static bndl__topic *topic_of(bndl__arena *arena, const candidate *listed)
{
	const bndl_bundle *bundle = listed->bundle;
	bndl__topic topic = listed->adjusted->topic;

	if (!topic.title)
		topic.title = bundle->identity.name ? bundle->identity.name : bundle->identity.id;
	if (!topic.summary)
		topic.summary = shortened(arena, bundle->identity.description, LONGEST_SUMMARY);
	if (!listed->adjusted->sets_phrases)
		topic.phrases = phrases_of(arena, bundle);
	if (!listed->adjusted->sets_assets)
		list_assets(arena, &topic, bundle);
	if (!topic.phrases.count && !topic.assets.count)
		bndl__list_add(arena, &topic.phrases, bundle->identity.id);
	return bndl__clone(arena, &topic, sizeof(topic));
}

static int compare_candidates(const void *left, const void *right)
{
	const candidate *a = BNDL__ITEM(left);
	const candidate *b = BNDL__ITEM(right);
	int order = (a->adjusted->order > b->adjusted->order) -
		    (a->adjusted->order < b->adjusted->order);

	if (!order)
		order = strcmp(bndl_type_name(a->bundle->identity.type),
			       bndl_type_name(b->bundle->identity.type));
	return order ? order : strcmp(a->bundle->identity.id, b->bundle->identity.id);
}

void bndl__quickref_add_bundles(bndl__quickref *quickref, bndl_report *report,
				const bndl__list *bundles)
{
	static const adjustment none;
	bndl__arena *arena = &report->arena;
	bndl__list candidates = { 0 };
	bndl__list topics = { 0 };

	BNDL__EACH (const bndl_bundle, bundle, bundles) {
		const adjustment *adjusted =
			bndl__map_get(&quickref->adjustments, bundle->identity.id);
		const candidate listed = { bundle, adjusted ? adjusted : &none };

		if (quickref->lists_bundles && !listed.adjusted->hidden &&
		    !bndl__map_get(&quickref->excluded, bndl__lower(arena, bundle->identity.id)))
			bndl__list_add(arena, &candidates,
				       bndl__clone(arena, &listed, sizeof(listed)));
	}
	bndl__list_sort(&candidates, compare_candidates);
	BNDL__EACH (const candidate, listed, &candidates)
		bndl__list_add(arena, &topics, topic_of(arena, listed));
	bndl__list_extend(arena, &topics, &quickref->topics);
	if (topics.count > MOST_TOPICS) {
		bndl__warn(report, "quickref-cut", NULL,
			   "the quickref lists only the first %d of its %zu entries", MOST_TOPICS,
			   topics.count)
			->hint = "choose them under \"discovery\" in " BNDL__QUICKREF_CONFIG;
		topics.count = MOST_TOPICS;
	}
	quickref->topics = topics;
}
