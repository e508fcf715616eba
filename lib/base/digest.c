#include "base/digest.h"

#include <string.h>

enum { SNIFFED = 8000 };

#ifdef HAVE_NETTLE
#include <nettle/version.h>

static void start(bndl__hasher *hasher)
{
	sha256_init(&hasher->state);
}

static void feed(bndl__hasher *hasher, const char *data, size_t length)
{
	sha256_update(&hasher->state, length, (const uint8_t *)data);
}

static void finish(bndl__hasher *hasher, bndl__digest *digest)
{
#if NETTLE_VERSION_MAJOR >= 4
	sha256_digest(&hasher->state, digest->bytes);
#else
	sha256_digest(&hasher->state, sizeof(digest->bytes), digest->bytes);
#endif
}
#else
static void start(bndl__hasher *hasher)
{
	crypto_hash_sha256_init(&hasher->state);
}

static void feed(bndl__hasher *hasher, const char *data, size_t length)
{
	crypto_hash_sha256_update(&hasher->state, (const unsigned char *)data, length);
}

static void finish(bndl__hasher *hasher, bndl__digest *digest)
{
	crypto_hash_sha256_final(&hasher->state, digest->bytes);
}
#endif

static void release_return(bndl__hasher *hasher, bool before_newline)
{
	if (hasher->holds_return && !before_newline)
		feed(hasher, "\r", 1);
	hasher->holds_return = false;
}

static void feed_folded(bndl__hasher *hasher, const char *text, const char *end)
{
	while (text < end) {
		const char *mark = memchr(text, '\r', (size_t)(end - text));

		release_return(hasher, *text == '\n');
		feed(hasher, text, (size_t)((mark ? mark : end) - text));
		hasher->holds_return = mark != NULL;
		text = mark ? mark + 1 : end;
	}
}

void bndl__hasher_start(bndl__hasher *hasher, bndl__hashing hashing)
{
	start(hasher);
	hasher->folding = hashing == BNDL__HASH_CONTENT;
	hasher->started = false;
	hasher->holds_return = false;
}

void bndl__hasher_add(bndl__hasher *hasher, const void *data, size_t length)
{
	const char *bytes = data;

	if (!length)
		return;
	if (!hasher->started && memchr(bytes, '\0', length < SNIFFED ? length : SNIFFED))
		hasher->folding = false;
	hasher->started = true;
	if (hasher->folding)
		feed_folded(hasher, bytes, bytes + length);
	else
		feed(hasher, bytes, length);
}

bndl__digest bndl__hasher_finish(bndl__hasher *hasher)
{
	bndl__digest digest;

	release_return(hasher, false);
	finish(hasher, &digest);
	return digest;
}

bndl__digest bndl__digest_of(bndl__hashing hashing, const void *data, size_t length)
{
	bndl__hasher hasher;

	bndl__hasher_start(&hasher, hashing);
	bndl__hasher_add(&hasher, data, length);
	return bndl__hasher_finish(&hasher);
}

bool bndl__digest_equal(const bndl__digest *left, const bndl__digest *right)
{
	return memcmp(left->bytes, right->bytes, sizeof(left->bytes)) == 0;
}

static char digit_of(unsigned char value)
{
	return (char)(value + (value < 10 ? '0' : 'a' - 10));
}

/* The libraries' conversions take several times as long, and state holds a digest in every row. The
 * loops below have no table, no early end and a local that nothing overlaps, which lets the
 * compiler take many digits at once. */
const char *bndl__digest_hex(const bndl__digest *digest, char hex[BNDL__HEX_SIZE])
{
	const bndl__digest copy = *digest;

	for (size_t i = 0; i < sizeof(copy.bytes); i++) {
		hex[2 * i] = digit_of(copy.bytes[i] >> 4);
		hex[2 * i + 1] = digit_of(copy.bytes[i] & 0xf);
	}
	hex[BNDL__HEX_SIZE - 1] = '\0';
	return hex;
}

static int digit_value(char digit)
{
	return (digit & 0xf) + 9 * (digit >> 6);
}

bool bndl__digest_parse(bndl__digest *digest, const char *hex)
{
	unsigned char strays = 0;
	bndl__digest parsed;

	if (!hex || strnlen(hex, BNDL__HEX_SIZE) != BNDL__HEX_SIZE - 1)
		return false;
	for (size_t i = 0; i < BNDL__HEX_SIZE - 1; i++)
		strays |= (unsigned char)(hex[i] - '0') > 9 && (unsigned char)(hex[i] - 'a') > 5;
	if (strays)
		return false;
	for (size_t i = 0; i < sizeof(parsed.bytes); i++)
		parsed.bytes[i] =
			(unsigned char)(digit_value(hex[2 * i]) << 4 | digit_value(hex[2 * i + 1]));
	*digest = parsed;
	return true;
}
