/* Whether an artifact is in effect, and what it holds, so that a host needs no parser and no
 * deploy. All of it is in the neutral form, which is Claude Code's, whatever form the source is in.
 * bundlelife.h states the rules for every call. Since 1.1.
 */
#ifndef BUNDLELIFE_ARTIFACT_H
#define BUNDLELIFE_ARTIFACT_H

#include <bundlelife/bundle.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A scalar, a list or a map. It is borrowed from the result that its artifact came from. */
typedef struct bndl_value bndl_value;

typedef enum bndl_effect {
	BNDL_EFFECT_UNKNOWN = 0,  /**< in a listing, if the project's state cannot be read */
	BNDL_EFFECT_ACTIVE = 1,   /**< in effect: a deploy would write it */
	BNDL_EFFECT_SHADOWED = 2, /**< another stands in its place */
	/** By the settings, by a key of its own, or as an opt-in hook that is not enabled. */
	BNDL_EFFECT_DISABLED = 3,
	/** It is not for this provider, or the provider cannot take it. */
	BNDL_EFFECT_WITHHELD = 4,
	BNDL_EFFECT_REFUSED = 5, /**< a verdict or another bundle blocks its bundle */
	BNDL_EFFECT_INVALID = 6, /**< it or its bundle has an error */
	/** A deployed copy that stays, as its source is out of reach, invalid or refused. Only its
	 *  bundle's id and origin and its own kind, name, id, path and safety flag are known. */
	BNDL_EFFECT_KEPT = 7,
	/** It can be found, but is not to be deployed: its bundle is an upstream one that is not in
	 *  use, or it is a skill that AIWG kept out of the start-up list. */
	BNDL_EFFECT_UNUSED = 8
} bndl_effect;

/** When the model is given an artifact. */
typedef enum bndl_activation {
	BNDL_ACTIVATION_ALWAYS = 0,
	BNDL_ACTIVATION_BY_GLOBS = 1,   /**< with files that match its globs */
	BNDL_ACTIVATION_ON_REQUEST = 2, /**< the model chooses it by its description */
	BNDL_ACTIVATION_MANUAL = 3      /**< only the user brings it in */
} bndl_activation;

typedef enum bndl_value_type {
	BNDL_VALUE_NULL = 0,
	BNDL_VALUE_BOOLEAN = 1,
	BNDL_VALUE_NUMBER = 2,
	BNDL_VALUE_STRING = 3,
	BNDL_VALUE_LIST = 4,
	BNDL_VALUE_MAP = 5
} bndl_value_type;

/** The names that JSON uses. Static; NULL for an unknown value. */
BNDL_API const char *bndl_effect_name(bndl_effect effect);
BNDL_API const char *bndl_activation_name(bndl_activation activation);

/** Its state in the resolution that its result is, or is a view of. */
BNDL_API bndl_effect bndl_artifact_effect(const bndl_artifact *artifact);
/** The artifact that stands in its place if it is shadowed, else NULL. */
BNDL_API const bndl_artifact *bndl_artifact_shadowed_by(const bndl_artifact *artifact);

/** The text below the frontmatter, from its first line that is not empty, with LF line ends.
 *  References in it are as written. NULL for a hook or a server, for an artifact that is invalid or
 *  kept, and in any result but a resolution. */
BNDL_API const char *bndl_artifact_body(const bndl_artifact *artifact);
/** A map. For a Markdown artifact it is the frontmatter. A hook has "event", "matcher" if it has
 *  one, and its handler's keys, such as "type", "command" and "timeout". A server has "type", then
 *  "command", "args" and "env" or else "url" and "headers", then any other keys. No variable is
 *  expanded; ${CLAUDE_PLUGIN_ROOT} stands for bndl_bundle_folder(). */
BNDL_API const bndl_value *bndl_artifact_fields(const bndl_artifact *artifact);
/** By whichever provider's keys the source says so. A hook or a server is always active. */
BNDL_API bndl_activation bndl_artifact_activation(const bndl_artifact *artifact);
/** A list of a rule's globs; NULL unless it is active by globs. */
BNDL_API const bndl_value *bndl_artifact_globs(const bndl_artifact *artifact);
/** A list of the only tools that an agent may use, or of those that a skill or a command may use
 *  without asking. They have Claude Code's names, some with a pattern, as in "Bash(git *)". NULL if
 *  the artifact does not say, which leaves an agent all tools; an empty list leaves it none. */
BNDL_API const bndl_value *bndl_artifact_tools(const bndl_artifact *artifact);
/** A list of the tools that it must not use, even if they are among those; or NULL. */
BNDL_API const bndl_value *bndl_artifact_denied_tools(const bndl_artifact *artifact);
/** A map of its files, each from its path in the artifact's folder to its absolute location. Its
 *  own comes first; in a resolution, a skill's others follow. Generated text has none. */
BNDL_API const bndl_value *bndl_artifact_files(const bndl_artifact *artifact);
/** The absolute folder that holds a bundle's artifacts and scripts; NULL if it has none. */
BNDL_API const char *bndl_bundle_folder(const bndl_bundle *bundle);

/** What it is. A boolean or a number has its text too. */
BNDL_API bndl_value_type bndl_value_type_of(const bndl_value *value);
/** A scalar's text, without quotes or escapes; NULL for null, a list or a map. */
BNDL_API const char *bndl_value_text(const bndl_value *value);
/** The items of a list or the members of a map, in order. */
BNDL_API size_t bndl_value_count(const bndl_value *value);
BNDL_API const bndl_value *bndl_value_item(const bndl_value *value, size_t index);
/** Its key if it is a member of a map, else NULL. */
BNDL_API const char *bndl_value_key(const bndl_value *value);
/** The member of a map that has exactly that key, or NULL. */
BNDL_API const bndl_value *bndl_value_member(const bndl_value *value, const char *key);

#ifdef __cplusplus
}
#endif

#endif
