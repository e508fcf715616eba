/* A server's entry can be spelled in several ways, as with or without "type": "stdio". */
#include "plan/step.h"
#include "provider/server_reader.h"
#include "render/servers.h"

#include <string.h>

/* The digest of the entry in one spelling. False if it is no server. */
static bool digest_meaning(bndl_report *report, const bndl__server_spec *spec, const char *value,
			   bndl__digest *digest)
{
	bndl_report scratch = { 0 };
	const bndl__server *server =
		bndl__read_server_entry(&scratch, spec, "", "", value, strlen(value)).server;
	bndl__buffer text = bndl__buffer_new(&scratch.arena);

	if (server) {
		bndl__write_server(&(bndl__json_writer){ .out = &text }, NULL, server);
		*digest = bndl__entry_digest(&scratch.arena, BNDL__JSON_MEMBER,
					     bndl__buffer_keep(&text));
	}
	bndl__scratch_free(&scratch.arena, &report->arena);
	return server != NULL;
}

bool bndl__means_the_same(const bndl_step *step)
{
	bndl_report *report = step->session->report;
	const bndl__claim *claim = step->outcome.winner;
	const bndl_artifact *artifact = claim->output->artifact;
	bndl__digest digests[2];

	if (step->entry.form != BNDL__JSON_MEMBER || !artifact ||
	    artifact->kind != BNDL_KIND_SERVER ||
	    bndl__digest_equal(&claim->version.digest, &step->version.digest))
		return false;

	const bndl__server_spec *spec =
		bndl__server_spec_at(NULL, bndl__project_path(step->session, NULL, claim->path));

	return spec && digest_meaning(report, spec, step->value, &digests[0]) &&
	       digest_meaning(report, spec, claim->value, &digests[1]) &&
	       bndl__digest_equal(&digests[0], &digests[1]);
}
