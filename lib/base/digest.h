/* SHA-256 of exact bytes, or of content as it is compared for drift. Nettle computes it if the
 * build has it, because it uses the processor's SHA instructions. Otherwise libsodium does. */
#ifndef BNDL_BASE_DIGEST_H
#define BNDL_BASE_DIGEST_H

#include "base/arena.h"
#include "config.h"

#ifdef HAVE_NETTLE
#include <nettle/sha2.h>
typedef struct sha256_ctx bndl__sha256;
#else
#include <sodium.h>
typedef crypto_hash_sha256_state bndl__sha256;
#endif

#define BNDL__DIGEST_SIZE 32
#define BNDL__HEX_SIZE (2 * BNDL__DIGEST_SIZE + 1)

typedef struct bndl__digest {
	unsigned char bytes[BNDL__DIGEST_SIZE];
} bndl__digest;

typedef enum bndl__hashing {
	BNDL__HASH_EXACT,
	/* In text, CRLF counts as LF, so a checkout that converts line ends changes no digest. As
	 * for git, a file is binary if it has a NUL in its first 8000 bytes; the first bytes
	 * added must be that many, or all there are. */
	BNDL__HASH_CONTENT
} bndl__hashing;

typedef struct bndl__hasher {
	bndl__sha256 state;
	bool started;
	bool folding;
	bool holds_return; /* the last byte was a CR that is not hashed yet */
} bndl__hasher;

void bndl__hasher_start(bndl__hasher *hasher, bndl__hashing hashing);
void bndl__hasher_add(bndl__hasher *hasher, const void *data, size_t length);
bndl__digest bndl__hasher_finish(bndl__hasher *hasher);
bndl__digest bndl__digest_of(bndl__hashing hashing, const void *data, size_t length);

bool bndl__digest_equal(const bndl__digest *left, const bndl__digest *right);
/* Writes lower-case hex into hex and returns it. */
const char *bndl__digest_hex(const bndl__digest *digest, char hex[BNDL__HEX_SIZE]);
/* False unless hex is exactly 64 lower-case hex digits. Accepts NULL. */
bool bndl__digest_parse(bndl__digest *digest, const char *hex);

#endif
