/* One artifact as a provider would get it, in memory. It needs no project and writes nothing.
 * bundlelife.h states the rules for every call. Since 1.1.
 */
#ifndef BUNDLELIFE_RENDER_H
#define BUNDLELIFE_RENDER_H

#include <bundlelife/bundle.h>
#include <bundlelife/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_preview bndl_preview;

/** Renders an artifact of a resolution, whatever its effect, for the provider of that id or alias,
 *  as if into an empty project. The bundle's own files, which it may refer to, are left out. Fails
 *  with BNDL_NOT_FOUND for an unknown provider, BNDL_STALE if a skill's other file has changed, and
 *  BNDL_MISUSE for an artifact that is invalid, kept, or from another kind of result. The preview
 *  may outlive the resolution. */
BNDL_API bndl_status bndl_render(bndl_preview **out, const bndl_artifact *artifact,
				 const char *provider);
/** The same, with no I/O, for the text of an agent, a command, a rule or a skill. path is where a
 *  bundle would have it, such as "rules/style.mdc" or "skills/knots/SKILL.md", and gives its kind,
 *  name and form. Fails with BNDL_INVALID or BNDL_LIMIT for such a path or text. */
BNDL_API bndl_status bndl_render_text(bndl_preview **out, const char *path, const char *text,
				      size_t length, const char *provider);
BNDL_API const bndl_report *bndl_preview_report(const bndl_preview *preview);
BNDL_API void bndl_preview_free(bndl_preview *preview);

/** The outputs. There are none if the provider cannot take the artifact; a loss then says why. */
BNDL_API size_t bndl_preview_count(const bndl_preview *preview);
/** An output's path in a project; and for an entry in a shared file its name, else NULL. */
BNDL_API const char *bndl_preview_path(const bndl_preview *preview, size_t index);
BNDL_API const char *bndl_preview_entry(const bndl_preview *preview, size_t index);
/** The bytes of the file or of the entry's value, with a NUL after them. Sets *length unless that
 *  is NULL. */
BNDL_API const char *bndl_preview_bytes(const bndl_preview *preview, size_t index, size_t *length);
BNDL_API int bndl_preview_is_executable(const bndl_preview *preview, size_t index);

/** What the provider cannot express. */
BNDL_API size_t bndl_preview_loss_count(const bndl_preview *preview);
BNDL_API const bndl_loss *bndl_preview_loss(const bndl_preview *preview, size_t index);

#ifdef __cplusplus
}
#endif

#endif
