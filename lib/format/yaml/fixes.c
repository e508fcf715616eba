#include "format/yaml/fixes.h"

#include "base/str.h"

static const bndl__yaml *member_on(const bndl__yaml *root, size_t line)
{
	BNDL__EACH (const bndl__yaml, member, &root->children)
		if (member->line == line && member->type == BNDL__YAML_STRING)
			return member;
	return NULL;
}

void bndl__fix_frontmatter(bndl__arena *arena, bndl_diagnostic *finding,
			   const bndl__frontmatter *head, const char *text)
{
	const bndl__yaml *member = member_on(&head->root, head->position.line);

	if (!member)
		return;

	bndl__arena scratch = { 0 };
	bndl__buffer quoted = bndl__buffer_new(arena);
	bndl__buffer trial = bndl__buffer_new(&scratch);
	const bndl__range line =
		bndl__range_at(text, head->body_offset, (bndl__position){ member->line, 1 });

	bndl__put_yaml_string(&quoted, member->key, member->text);
	bndl__buffer_resize(&quoted, quoted.length - (quoted.length > 0));
	bndl__put_bytes(&trial, text, line.start);
	bndl__put(&trial, quoted.data);
	bndl__put_bytes(&trial, text + line.end, head->body_offset - line.end);

	const bndl__frontmatter fixed =
		bndl__frontmatter_read(&scratch, trial.data, trial.length, BNDL__READ_LENIENTLY);

	if (fixed.state == BNDL__FRONTMATTER_CLEAN &&
	    bndl__equal(bndl__yaml_text(&fixed.root, member->key), member->text))
		finding->fix = (bndl__fix){ line.start, line.end, bndl__buffer_keep(&quoted) };
	bndl__buffer_free(&quoted);
	bndl__buffer_free(&trial);
	bndl__scratch_free(&scratch, arena);
}
