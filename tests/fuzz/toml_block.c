/* Whatever parses as TOML takes our entries and gives them back exactly. */
#include "support/splice.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return splice_fuzz(BNDL__TOML_BLOCK, data, size);
}
