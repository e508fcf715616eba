#include "source/findings.h"

#include "base/str.h"

void bndl__mark_findings(bndl_report *report, size_t mark, const bndl_bundle *bundle)
{
	for (size_t i = mark; i < report->diagnostics.count; i++) {
		bndl_diagnostic *finding = report->diagnostics.items[i];

		finding->bundle = bundle->identity.id;
		if (!bndl__equal(finding->code, "permission-denied"))
			continue;
		finding->hint = "make it readable for this user";
		/* Where faults are withheld, the call would go on without what cannot be read. That
		 * may be a rule that must not be shadowed, or a file that a deployed hook needs. */
		if (!bndl__withholds_faults(bundle))
			finding->status = BNDL_INVALID;
	}
}

void bndl__divert_findings(bndl_report *report, size_t mark, const bndl_bundle *bundle,
			   bndl__list *findings)
{
	bndl__mark_findings(report, mark, bundle);
	bndl__report_divert(report, mark, findings);
}

bool bndl__accept_findings(bndl__arena *arena, bndl_bundle *bundle, const bndl__list *findings)
{
	bool failed = false;

	BNDL__EACH (bndl_diagnostic, finding, findings) {
		bndl__list_add(arena, &bundle->findings, finding);
		if (finding->severity != BNDL_SEVERITY_ERROR)
			continue;
		failed = true;
		if (bndl__withholds_faults(bundle))
			finding->severity = BNDL_SEVERITY_WARNING;
		else
			bundle->invalid = true;
	}
	return failed;
}

bool bndl__blame_bundle(bndl_report *report, size_t mark, bndl_bundle *bundle)
{
	bndl__list findings = { 0 };

	bndl__divert_findings(report, mark, bundle, &findings);
	return bndl__accept_findings(&report->arena, bundle, &findings);
}

void bndl__blame_identity(bndl_report *report, size_t mark, bndl_bundle *bundle)
{
	bool was_strict = bundle->is_strict;

	bundle->is_strict = true;
	bndl__blame_bundle(report, mark, bundle);
	bundle->is_strict = was_strict;
}

void bndl__drop_findings(bndl_report *report, size_t mark, const bndl_bundle *bundle)
{
	bndl__divert_findings(report, mark, bundle, &(bndl__list){ 0 });
}

const bndl__found *bndl__find_quietly(bndl_report *report, const bndl_bundle *bundle,
				      bndl__walk *walk, const bndl__found *folder, const char *path)
{
	size_t mark = report->diagnostics.count;
	const bndl__found *found = *path ? bndl__walk_find(report, walk, folder, path) : folder;

	bndl__drop_findings(report, mark, bundle);
	return found;
}
