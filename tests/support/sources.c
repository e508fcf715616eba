#include "support/sources.h"

#include "base/path.h"

#include <string.h>
#include <unistd.h>

enum { NOBODY = 65534 };

static sources last;

sources *load_sources(bndl_context *context, bndl__depth depth)
{
	bndl__project_close(&last.project);
	bndl_report_free(last.report);
	last = (sources){ bndl__result_new(NULL) };
	context = context ? context : test_context();
	if (!bndl__project_open(&last.project, last.report, context,
				bndl__project_find(last.report, context)))
		return &last;
	last.local = bndl__discover_local(last.report, &last.project);
	bndl__discover_upstream(&last.upstream, last.report, &last.project);
	bndl__load_bundles(last.report, context, &last.local, depth);
	bndl__load_bundles(last.report, context, &last.upstream.bundles, depth);
	return &last;
}

bndl_bundle *bundle_in(const sources *found, const char *id)
{
	bndl_bundle *bundle = bndl__bundle_find(&found->local, id);

	if (!bundle)
		bundle = bndl__bundle_find(&found->upstream.bundles, id);
	ck_assert_msg(bundle != NULL, "no bundle %s", id);
	return bundle;
}

const char *codes_of(const bndl__list *diagnostics)
{
	const char *codes = "";

	BNDL__EACH (const bndl_diagnostic, each, diagnostics)
		codes = text("%s%s%s:%s", codes, *codes ? " " : "", each->code,
			     each->file ? bndl__path_name(each->file) : "");
	return codes;
}

const char *names_of(const bndl__list *artifacts)
{
	const char *names = "";

	BNDL__EACH (const bndl_artifact, each, artifacts)
		names = text("%s%s%s:%s%s%s", names, *names ? " " : "", bndl_kind_name(each->kind),
			     each->name,
			     strcmp(each->id, each->name) != 0 ? text("=%s", each->id) : "",
			     each->safety_critical ? "!" : "");
	return names;
}

const char *hash_of(const char *content)
{
	bndl__digest digest = bndl__digest_of(BNDL__HASH_EXACT, content, strlen(content));
	char hex[BNDL__HEX_SIZE];

	return text("%s", bndl__digest_hex(&digest, hex));
}

void write_manifest(const char *folder, const char *id, const char *type, const char *more)
{
	write_file(text("%s/manifest.json", folder),
		   requoted(text("{'id': '%s', 'type': '%s', 'name': 'N', 'version': '1.2.3',\n"
				 " 'description': 'D', 'manifestVersion': '1', 'keywords': ['k'],\n"
				 " 'platforms': {'claude': 'full'},"
				 " 'deployment': {'pathTemplate': 'x'}%s%s}\n",
				 id, type, more ? ",\n " : "", more ? more : "")));
}

void obey_permissions(bool obey)
{
	if (getuid() == 0)
		ck_assert(seteuid(obey ? NOBODY : 0) == 0);
}
