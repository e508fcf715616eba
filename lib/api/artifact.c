/* The accessors of an artifact's effect and content, and of values. */
#include "api/artifact_json.h"
#include "ops/host/details.h"

const char *bndl_effect_name(bndl_effect effect)
{
	static const char *const names[] = { "unknown",  "active",   "shadowed",
					     "disabled", "withheld", "refused",
					     "invalid",  "kept",     "unused" };

	return (size_t)effect < BNDL__COUNT(names) ? names[effect] : NULL;
}

const char *bndl_activation_name(bndl_activation activation)
{
	static const char *const names[] = { "always", "by-globs", "on-request", "manual" };

	return (size_t)activation < BNDL__COUNT(names) ? names[activation] : NULL;
}

static const bndl__details *details_of(const bndl_artifact *artifact)
{
	static const bndl__details none;

	return artifact && artifact->details ? artifact->details : &none;
}

static const bndl_value *as_value(const bndl__yaml *yaml)
{
	return (const bndl_value *)yaml;
}

static const bndl__yaml *yaml_of(const bndl_value *value)
{
	static const bndl__yaml none;

	return value ? (const bndl__yaml *)value : &none;
}

bndl_effect bndl_artifact_effect(const bndl_artifact *artifact)
{
	return details_of(artifact)->effect;
}

const bndl_artifact *bndl_artifact_shadowed_by(const bndl_artifact *artifact)
{
	return details_of(artifact)->shadowed_by;
}

const char *bndl_artifact_body(const bndl_artifact *artifact)
{
	return details_of(artifact)->body;
}

const bndl_value *bndl_artifact_fields(const bndl_artifact *artifact)
{
	return as_value(details_of(artifact)->fields);
}

bndl_activation bndl_artifact_activation(const bndl_artifact *artifact)
{
	return details_of(artifact)->activation;
}

const bndl_value *bndl_artifact_globs(const bndl_artifact *artifact)
{
	return as_value(details_of(artifact)->globs);
}

const bndl_value *bndl_artifact_tools(const bndl_artifact *artifact)
{
	return as_value(details_of(artifact)->tools);
}

const bndl_value *bndl_artifact_denied_tools(const bndl_artifact *artifact)
{
	return as_value(details_of(artifact)->denied_tools);
}

const bndl_value *bndl_artifact_files(const bndl_artifact *artifact)
{
	return artifact && artifact->details ? as_value(&artifact->details->files) : NULL;
}

const char *bndl_bundle_folder(const bndl_bundle *bundle)
{
	return bundle ? bundle->content : NULL;
}

bndl_value_type bndl_value_type_of(const bndl_value *value)
{
	static const bndl_value_type types[] = {
		[BNDL__YAML_NULL] = BNDL_VALUE_NULL,     [BNDL__YAML_BOOLEAN] = BNDL_VALUE_BOOLEAN,
		[BNDL__YAML_NUMBER] = BNDL_VALUE_NUMBER, [BNDL__YAML_STRING] = BNDL_VALUE_STRING,
		[BNDL__YAML_LIST] = BNDL_VALUE_LIST,     [BNDL__YAML_MAP] = BNDL_VALUE_MAP,
	};

	return types[yaml_of(value)->type];
}

const char *bndl_value_text(const bndl_value *value)
{
	return yaml_of(value)->text;
}

size_t bndl_value_count(const bndl_value *value)
{
	return yaml_of(value)->children.count;
}

const bndl_value *bndl_value_item(const bndl_value *value, size_t index)
{
	return bndl__list_at(&yaml_of(value)->children, index);
}

const char *bndl_value_key(const bndl_value *value)
{
	return yaml_of(value)->key;
}

const bndl_value *bndl_value_member(const bndl_value *value, const char *key)
{
	return key ? as_value(bndl__yaml_get(yaml_of(value), key)) : NULL;
}

void bndl__write_effect(bndl__json_writer *json, const bndl_artifact *artifact)
{
	const bndl_artifact *winner = bndl_artifact_shadowed_by(artifact);

	bndl__json_string(json, "effect", bndl_effect_name(bndl_artifact_effect(artifact)));
	if (!winner)
		return;
	bndl__json_open_row(json, "shadowedBy");
	bndl__json_string(json, "bundle", winner->owner->id);
	bndl__json_string(json, "kind", bndl_kind_name(winner->kind));
	bndl__json_string(json, "name", winner->name);
	bndl__json_close_object(json);
}

void bndl__write_artifact(bndl__json_writer *json, const bndl_artifact *artifact)
{
	bndl__json_string(json, "kind", bndl_kind_name(artifact->kind));
	bndl__json_string(json, "name", artifact->name);
	bndl__json_string(json, "id", artifact->id);
	bndl__json_string(json, "bundle", artifact->owner->id);
	bndl__json_string(json, "origin", bndl_origin_name(artifact->owner->origin));
	bndl__json_string(json, "bundlePath", artifact->owner->display_path);
	bndl__json_string(json, "path", artifact->file->path);
	bndl__json_bool(json, "safetyCritical", artifact->safety_critical);
	bndl__json_string(json, "description", artifact->description);
	bndl__write_effect(json, artifact);
}
