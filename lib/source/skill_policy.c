#include "source/skill_policy.h"

#include "base/limits.h"
#include "base/str.h"
#include "model/skill_policy.h"
#include "source/walk.h"

static void read_policy(bndl_report *report, bndl_artifact *skill, const bndl__file *file)
{
	bndl__arena *arena = &report->arena;
	bndl__buffer text = bndl__buffer_new(arena);
	int error = bndl__read_source_file(report, file, BNDL__MAX_MARKDOWN_SIZE, &text, NULL);
	const bndl__yaml root = bndl__read_skill_policy(arena, text.data, error ? 0 : text.length);
	const bndl__yaml *policy = bndl__yaml_get(&root, BNDL__POLICY_KEY);

	/* A file that may not be read is reported when it is to be deployed. */
	if (error && error != BNDL__OS_TOO_LARGE && error != BNDL__OS_DENIED)
		bndl__fail_os(report, error, file->location, "cannot read");
	if (bndl__yaml_text(policy, BNDL__IMPLICIT_KEY) &&
	    !bndl__yaml_is_true(policy, BNDL__IMPLICIT_KEY) &&
	    !bndl__yaml_is_true(&skill->frontmatter.root, "disable-model-invocation") &&
	    !bndl__yaml_get(&skill->frontmatter.root, BNDL__IMPLICIT_KEY))
		bndl__list_add(arena, &skill->frontmatter.root.children,
			       bndl__yaml_get(policy, BNDL__IMPLICIT_KEY));
	bndl__buffer_free(&text);
}

void bndl__apply_skill_policy(bndl_report *report, bndl_artifact *skill)
{
	BNDL__EACH (const bndl__support_file, support, &skill->support)
		if (bndl__equal_nocase(support->path, BNDL__POLICY_FILE))
			read_policy(report, skill, support->file);
}
