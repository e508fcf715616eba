#include "project/programs.h"

#include "base/os_error.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"

const char *bndl__find_program(bndl_report *report, const bndl_context *context, const char *name)
{
	bndl__arena *arena = &report->arena;
	const char *variable = bndl__getenv(arena, context, "PATH");
	bndl__list folders = bndl__split(arena, variable ? variable : "", ":");

	BNDL__EACH (const char, folder, &folders) {
		const char *program = bndl__path_join(arena, folder, name);
		bndl__file_stat stat = { 0 };
		int error = *folder == '/' ? bndl__input_stat_target(report, program, &stat) : 0;

		if (!error && bndl__is_file(&stat) && bndl__is_executable(&stat))
			return program;
		if (error && !bndl__is_absent(error) && error != BNDL__OS_DENIED &&
		    error != BNDL__OS_LINK_LOOP)
			bndl__fail_os(report, error, program, "cannot examine");
	}
	return NULL;
}
