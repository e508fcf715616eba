/* Whatever parses as JSON with comments takes our entries and gives them back exactly. */
#include "support/splice.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return splice_fuzz(BNDL__JSON_MEMBER, data, size);
}
